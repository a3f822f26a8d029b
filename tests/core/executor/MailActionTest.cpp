#include "operations/RemoteSession.h"
#include "support/Receivers.h"

namespace countersign::test {

class MailActionTest : public QObject {
    Q_OBJECT

    static Result<Offer> offerOf(const Installation& site, const QString& id)
    {
        Caller analyst = site.as("analyst-1");
        return must(Review::fetchChecked(analyst, id)).offer("mail");
    }

private slots:
    void itGoesOnlyToATrustedServerThatTakesItsLogin_data()
    {
        QTest::addColumn<bool>("startsInTheClear");
        QTest::newRow("STARTTLS") << true;
        QTest::newRow("implicit TLS") << false;
    }

    void itGoesOnlyToATrustedServerThatTakesItsLogin()
    {
        QFETCH(const bool, startsInTheClear);
        const MailServer server(startsInTheClear ? MailServer::Security::StartTls
                                                 : MailServer::Security::ImplicitTls);
        const Installation site({.more = server.sections()});
        Caller admin = site.as("admin");
        const TryEffect trial{{"plain"}, "mail"};
        keepSecret(site, "mail", MailServer::kPassword);
        const QJsonObject delivery = site.deliver(submitted(site, "letter.eml", Letter().bytes()), "mail");
        QCOMPARE(delivery["unsent"], true);
        QCOMPARE(codeOf(admin.ask(trial)), "delivery.failed");
        Caller analyst = site.as("analyst-1");
        const auto retried = [&] {
            return must(
                awaitDelivery(analyst, must(analyst.ask(RetryDelivery{delivery["id"].toString()})).id));
        };

        QVERIFY(QFile::copy(server.authority(), site.home().file(kAuthoritiesFile)));
        QCOMPARE(messageOf(admin.ask(trial)), "ok");
        keepSecret(site, "mail", "another/secret");
        QCOMPARE(codeOf(admin.ask(trial)), "delivery.failed");
        QVERIFY(retried().unsent);
        QVERIFY(server.received().empty());

        keepSecret(site, "mail", MailServer::kPassword);
        QCOMPARE(orEmpty(retried().reply), (ReceiverReply{250, "250 2.0.0 Queued as 4F2A91"}));
        QCOMPARE(server.received().size(), 1U);
        QVERIFY(server.received().front().isEncrypted && server.received().front().isLoggedIn);
    }

    void blindCopiesAreSignedAndTheSignedBytesAreTheSentOnes_data()
    {
        QTest::addColumn<QString>("way");
        for (const char* way : {"submitted", "task", "session"})
            QTest::newRow(way) << way;
    }

    void blindCopiesAreSignedAndTheSignedBytesAreTheSentOnes()
    {
        QFETCH(const QString, way);
        const MailServer server;
        const Installation site({.more = server.sections()});
        const QByteArray saved = Letter{"To: Buying <buying@acme.example>\nCc: audit@acme.example\nBcc: "
                                        "boss@acme.example\n"}
                                     .bytes();
        Caller agent = site.as("agent");
        const auto handedIn = [&] {
            const RemoteSession session = must(RemoteSession::open(agent, {{"plain"}}));
            must(session.write("outputs/letter.eml", saved));
            return must(session.submit("outputs/letter.eml"));
        };
        const QString id = way == "submitted" ? submitted(site, "letter.eml", saved)
                           : way == "task"    ? site.artifact(saved, "letter.eml")
                                              : QString(handedIn());

        Statement approval = site.approval(id, "analyst-1", "mail");
        QCOMPARE(approval.binding.destination, server.url()
                                                   + "/?from=reports@acme.example&to=buying@acme."
                                                     "example,audit@acme.example&bcc=boss@acme.example");
        Statement unaware = approval;
        unaware.binding.destination.remove("&bcc=boss@acme.example");
        QCOMPARE(codeOf(site.relay(unaware)), "approval.destination");
        QCOMPARE(site.settledState(must(site.relay(approval))), "accepted");

        const MailServer::Received mail = server.received().at(0);
        QCOMPARE(mail.sender, MailServer::kSender);
        QCOMPARE(mail.recipients,
                 (QStringList{"buying@acme.example", "audit@acme.example", "boss@acme.example"}));
        QCOMPARE(mail.bytes, QByteArray(saved).replace("Bcc: boss@acme.example\n", "").replace("\n", "\r\n"));
        QCOMPARE(Digest::of(mail.bytes), approval.subjectDigest);
    }

    void everyBlindCopyIsNamedToReviewersAlone()
    {
        const MailServer server;
        const Installation site({.more = server.sections()});
        QStringList people;
        for (int number = 1; number < MailRoute::kMaxRecipients; ++number)
            people << QString("buyer-%1@acme.example").arg(number);
        const QByteArray headers = "To: buying@acme.example\nBcc: " + people.join(",\n ").toLatin1() + '\n';
        const QString id = submitted(site, "letter.eml", Letter{headers}.bytes());
        Caller analyst = site.as("analyst-1");
        QStringList named;
        for (const Finding& finding : must(Review::fetchChecked(analyst, id)).artifact.findings) {
            QCOMPARE(finding.code, "output.blind_copy");
            QCOMPARE(finding.severity, Severity::Warning);
            named += finding.excerpt.split(", ");
        }
        QCOMPARE(named, people);
        QVERIFY(!compactJson(must(site.as("agent").call("artifact.get", {{"id", id}}))).contains("buyer-"));
    }

    void nobodyOutsideThePolicyIsWrittenToOrWrittenAs()
    {
        const MailServer server;
        const Installation site({.more = server.sections()});
        const auto to
            = [](const QByteArray& more) { return Letter{"To: buying@acme.example\n" + more}.bytes(); };
        for (const QByteArray& mail :
             {to("Cc: anyone@elsewhere.example\n"), to("Bcc: anyone@elsewhere.example\n"),
              to("Cc: \"boss@acme.example\" <anyone@elsewhere.example>\n"),
              to("Cc: anyone%elsewhere.example@acme.example\n"), to("Resent-To: anyone@elsewhere.example\n"),
              to("Sender: boss@acme.example\n"), to("").replace("From: reports", "From: boss"),
              to("Cc: a@acme.example; b@acme.example\n"),
              Letter{.text = QByteArray("word ").repeated(200) + '\n'}.bytes(), Letter{""}.bytes()}) {
            const QString id = submitted(site, "letter.eml", mail);
            QVERIFY2(codeOf(offerOf(site, id)) == "approval.destination", mail);
            QVERIFY2(codesOf(site.show(id)).contains("output.unsendable"), mail);
            // Neither the route that it asks for, nor one that the policy would
            // allow.
            Caller analyst = site.as("analyst-1");
            Statement approval = site.approval(id, "analyst-1", "mail");
            for (const QString& route :
                 QStringList{must(Review::fetch(analyst, id)).offers.at(0).destination,
                             server.url() + "/?from=reports@acme.example&to=buying@acme.example"}) {
                approval.binding.destination = route;
                QCOMPARE(codeOf(site.relay(approval)), "approval.destination");
            }
        }
        QCOMPARE(messageOf(offerOf(site, submitted(site, "letter.eml", to("Cc: Audit@ACME.example\n")))),
                 "ok");
        QVERIFY(server.received().empty());
    }

    void theLatestPolicySaysWhoMayBeWrittenTo()
    {
        const MailServer server;
        const Installation site({.more = server.sections()});
        const QString id = submitted(site, "letter.eml", Letter().bytes());
        site.apply({.more = server.sections().replace("*@acme", "audit@acme")});
        QCOMPARE(codeOf(offerOf(site, id)), "approval.destination");
        QCOMPARE(codesOf(site.show(id)), "output.unsendable");

        site.apply({.more = server.sections()});
        QCOMPARE(messageOf(offerOf(site, id)), "ok");
        QCOMPARE(codesOf(site.show(id)), "");
    }

    void aBadAttachmentHoldsTheMail()
    {
        const MailServer server;
        const Installation site({.more = server.sections()});
        const QString id
            = submitted(site, "letter.eml", Letter{.attached = "item,price\nbolt,=1+1\n"}.bytes());
        QCOMPARE(codesOf(site.show(id)), "active.formula");
        QCOMPARE(codeOf(site.relay(site.approval(id, "analyst-1", "mail"))), "artifact.quarantined");
        QVERIFY(server.received().empty());
    }

    void aRefusalIsKeptAndOnlyAPassingOneCanBeRetried()
    {
        const MailServer server;
        const Installation site({.more = server.sections()});
        const auto sent = [&](const Letter& letter) {
            return must(
                decode<DeliveryView>(site.deliver(submitted(site, "letter.eml", letter.bytes()), "mail")));
        };
        const DeliveryView unknown = sent({"To: buying@acme.example, nobody@acme.example\n"});
        QVERIFY(unknown.state == DeliveryState::Failed && !unknown.unsent);
        QCOMPARE(orEmpty(unknown.reply), (ReceiverReply{550, "550 5.1.1 No such person"}));
        VERIFY_CONTAINS(unknown.detail, "\nIt did not take the recipient nobody@acme.example.");
        server.behave(Manner::Busy);
        const DeliveryView busy = sent({});
        QCOMPARE(orEmpty(busy.reply).status, 451);
        QVERIFY(!busy.detail.contains("recipient"));

        server.behave(Manner::Well);
        Caller analyst = site.as("analyst-1");
        QCOMPARE(codeOf(analyst.ask(RetryDelivery{unknown.id})), "conflict");
        QCOMPARE(site.settledState(encodeObject(must(analyst.ask(RetryDelivery{busy.id})))), "accepted");
        QCOMPARE(server.received().size(), 1U);
    }
};

const bool kMailActionSuite = registerSuite<MailActionTest>();

} // namespace countersign::test

#include "MailActionTest.moc"
