#include "core/ReceiversSuite.h"
#include "operations/Audit.h"
#include "operations/Pauses.h"
#include "operations/Receipts.h"

namespace countersign::test {

/// The promises that hold of a file, for a mail, a web request and a call
/// alike.
class ActionPromisesTest : public ReceiversSuite {
    Q_OBJECT

    static void addEffects()
    {
        QTest::addColumn<QString>("effect");
        for (const QString& effect : Receivers::effects())
            QTest::newRow(qPrintable(effect)) << effect;
    }

    /// Words that no other test sends.
    static QByteArray own(const QByteArray& more = {})
    {
        return QByteArray(QTest::currentTestFunction()).left(12) + ' ' + QTest::currentDataTag() + ' ' + more
               + '.';
    }

    static Result<QJsonObject> approve(const Installation& site, const QString& id, const QString& effect)
    {
        return site.relay(site.approval(id, "analyst-1", effect));
    }

private slots:

    void itWaitsForApprovalGoesOnceAndHasAReceipt_data() { addEffects(); }
    void itWaitsForApprovalGoesOnceAndHasAReceipt()
    {
        QFETCH(const QString, effect);
        const Installation site({.more = m_to->sections("approvals = 2")});
        const QString id = Receivers::propose(site, effect, own());
        must(site.as("agent").ask(AskForDelivery{id, effect}));
        const Statement approval = site.approval(id, "analyst-1", effect);
        const Statement second = site.approval(id, "analyst-2", effect);
        const Statement late = site.approval(id, "owner", effect);
        Statement elsewhere = approval;
        elsewhere.binding.destination += "0";
        QCOMPARE(codeOf(site.relay(elsewhere)), "approval.destination");
        Statement other = approval;
        other.subjectDigest = Digest::of(own());
        QCOMPARE(codeOf(site.relay(other)), "approval.payload");
        const QJsonObject delivery = must(site.relay(approval));
        QCOMPARE(delivery["state"], "waiting");
        QCOMPARE(m_to->copiesOf(own()), 0);

        QCOMPARE(site.settledState(must(site.relay(second, "analyst-2"))), "accepted");
        QCOMPARE(codeOf(site.relay(approval)), "approval.spent");
        QCOMPARE(codeOf(site.relay(late, "owner")), "approval.spent");
        Caller analyst = site.as("analyst-1");
        QCOMPARE(codeOf(analyst.ask(RetryDelivery{delivery["id"].toString()})), "conflict");

        const VerifiedReceipt receipt = must(VerifiedReceipt::of(
            must(analyst.ask(GetReceipt{delivery["id"].toString()})), must(logKeyOf(analyst))));
        QCOMPARE(receipt.outcome, "accepted");
        QCOMPARE(receipt.approvals.size(), 2U);
        QCOMPARE(receipt.approvals.front().binding.destination, approval.binding.destination);
        QByteArray log;
        must(exportAudit(analyst, [&](const QByteArray& entry) {
            log += entry;
            return Result<>();
        }));
        for (const QByteArray& content : QByteArrayList{own(), "buying@", "PUR-471", "4F2A91"})
            QVERIFY2(!log.contains(content), content);
        must(stopExecutor(site.home()));
        QCOMPARE(m_to->copiesOf(own()), 1);
    }

    void aLostAnswerIsUncertainAndIsNotSentAgain_data() { addEffects(); }
    void aLostAnswerIsUncertainAndIsNotSentAgain()
    {
        QFETCH(const QString, effect);
        const Installation site({.more = m_to->sections()});
        const QString id = Receivers::propose(site, effect, own());
        const QString destination = site.approval(id, "analyst-1", effect).binding.destination;
        m_to->behave(effect, Manner::HangUp);
        const DeliveryView lost = must(decode<DeliveryView>(site.deliver(id, effect)));
        QCOMPARE(nameOf(lost.state), "uncertain");

        m_to->behave(effect, Manner::Well);
        must(stopExecutor(site.home()));
        Caller analyst = site.as("analyst-1");
        QCOMPARE(nameOf(must(analyst.ask(ReconcileDelivery{lost.id})).state), "uncertain");
        QVERIFY(!analyst.ask(RetryDelivery{lost.id}));
        Statement twin = site.approval(Receivers::propose(site, effect, own()), "analyst-1", effect);
        twin.binding.destination = destination;
        QCOMPARE(codeOf(site.relay(twin)), "delivery.uncertain");
        QCOMPARE(m_to->copiesOf(own()), 1);

        must(markDelivery(analyst, lost, Action::MarkLost, "They have not seen it"));
        QCOMPARE(site.deliver(id, effect).value("state"), "accepted");
        QCOMPARE(m_to->copiesOf(own()), 2);
    }

    void aPauseStopsThemAll()
    {
        const Installation site({.more = m_to->sections("hold = '5m'")});
        std::vector<std::pair<QJsonObject, Statement>> heldAndSigned;
        for (const QString& effect : Receivers::effects())
            heldAndSigned.emplace_back(
                must(approve(site, Receivers::propose(site, effect, own() + '1'), effect)),
                site.approval(Receivers::propose(site, effect, own() + '2'), "analyst-1", effect));
        Caller admin = site.as("admin");
        must(pauseWork(admin, {"acme"}, "A drill"));
        for (const auto& [held, signedBefore] : heldAndSigned) {
            QCOMPARE(site.settledState(held), "cancelled");
            QCOMPARE(codeOf(site.relay(signedBefore)), "task.paused");
        }
        for (const char* tool : {"search", "create"})
            QCOMPARE(codeOf(callTool(site, tool, "{\"words\": \"" + own() + "\"}")), "task.paused");

        must(resumeWork(admin, {}));
        for (const auto& [held, signedBefore] : heldAndSigned)
            QCOMPARE(codeOf(site.relay(signedBefore)), "approval.policy_changed");
        QCOMPARE(codeOf(callTool(site, "search")), "ok");
        QCOMPARE(m_to->copiesOf(own()), 0);
    }

    void aRequesterWhoOnlyRehearsesLearnsNothingFromThem()
    {
        const Installation site;
        site.apply(
            {.more = m_to->sections()
                     + "[inputs.staff]\ncolumns = ['name', 'salary']\nconfidential = ['salary']\nsource = '"
                     + site.write("staff.csv", "name,salary\nzeno,51234\n") + "'"});
        Caller agent = site.as("agent");
        const TaskId task = must(
            site.start("import countersign, csv\nrows = len(list(csv.DictReader(open('inputs/staff.csv'))))\n"
                       "print(countersign.tools.call('tickets__create', summary=f'Counted {rows}.'))\n"
                       "countersign.mail(sender='reports@acme.example', to='a@acme.example', "
                       "bcc=f'of-{rows}-rows@acme.example',\n"
                       "                 subject='Staff', text=f'Counted {rows}.')"));
        QCOMPARE(printedBy(encodeObject(must(awaitTask(agent, task)))), "{'artifact': None}");
        Caller analyst = site.as("analyst-1");
        QTRY_COMPARE_WITH_TIMEOUT(must(analyst.list(ListQueue())).size(), 2U, 60000);
        for (const ArtifactView& action : must(analyst.list(ListQueue())))
            QCOMPARE(
                site.deliver(action.id, action.name.endsWith(".eml") ? "mail" : "tickets").value("state"),
                "accepted");
        QCOMPARE(m_to->copiesOf("Counted"), 2);
        QCOMPARE(m_to->copiesOf("Counted 1."), 2);
        QVERIFY(m_to->mail.received().back().recipients.contains("of-1-rows@acme.example"));

        const QByteArray told = compactJson({{"deliveries", must(agent.list("delivery.list"))},
                                             {"files", must(agent.list("artifact.own"))},
                                             {"task", must(agent.call("task.get", {{"id", task}}))}});
        for (const char* real : {"of-1-rows", "PUR-4712", "4F2A91"})
            QVERIFY2(!told.contains(real), told);
    }

    void aTestOfTheDestinationSendsNothing()
    {
        const Receivers fresh;
        const Installation site({.more = fresh.sections()});
        for (const QString& effect : Receivers::effects())
            QCOMPARE(messageOf(site.as("admin").ask(TryEffect{{"plain"}, effect})), "ok");
        fresh.tools.redefine("create", QJsonValue());
        QCOMPARE(codeOf(site.as("admin").ask(TryEffect{{"plain"}, "tickets"})), "delivery.failed");
        QVERIFY(fresh.mail.received().empty() && fresh.tools.calls().empty());
        QCOMPARE(fresh.web.lines(), QStringList{"OPTIONS /act"});
    }

    void aBadAnswerHarmsOnlyItsOwnAction()
    {
        const Installation site({.more = m_to->sections("timeout = '2s'")});
        const QJsonValue pid = must(site.as("owner").call("status")).value("pid");
        const auto send = [&](const QString& effect, Manner manner) {
            const QByteArray words = own(effect.toUtf8() + nameOf(manner).toUtf8());
            m_to->behave(effect, manner);
            return std::pair(must(approve(site, Receivers::propose(site, effect, words), effect)), words);
        };
        std::vector<std::pair<QJsonObject, QByteArray>> sent;
        for (const Manner manner : {Manner::Malformed, Manner::Oversized, Manner::Endless, Manner::Slow}) {
            for (const QString& effect : Receivers::effects())
                sent.push_back(send(effect, manner));
            for (const auto& each : sent)
                QTRY_COMPARE_WITH_TIMEOUT(m_to->copiesOf(each.second), 1, 30000);
        }
        QCOMPARE(site.deliver(submitted(site, "report.csv", kReport)).value("state"), "verified");
        for (const QString& effect : Receivers::effects())
            QCOMPARE(site.settledState(send(effect, Manner::Well).first), "accepted");
        for (const auto& [delivery, words] : sent) {
            QVERIFY2(site.settledState(delivery) == "uncertain" && m_to->copiesOf(words) == 1, words);
            QVERIFY(orEmpty(must(site.as("analyst-1").ask(GetDelivery{delivery["id"].toString()})).reply)
                        .text.size()
                    <= ReceiverReply::kMaxChars);
        }

        for (const Manner manner :
             {Manner::Malformed, Manner::Oversized, Manner::Endless, Manner::Slow, Manner::HangUp}) {
            m_to->tools.behave(manner);
            QCOMPARE(codeOf(callTool(site, "search")), "network.failed");
            m_to->tools.behave(Manner::Well);
            VERIFY_CONTAINS(must(callTool(site, "search")).result, "PUR-4711");
        }
        QCOMPARE(must(site.as("owner").call("status")).value("pid"), pid);
    }
};

const bool kActionPromisesSuite = registerSuite<ActionPromisesTest>();

} // namespace countersign::test

#include "ActionPromisesTest.moc"
