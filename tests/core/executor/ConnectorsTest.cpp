#include "api/Overview.h"
#include "operations/Audit.h"
#include "operations/RemoteSession.h"
#include "support/Receivers.h"

#include <QDirIterator>
#include <QJsonDocument>
#include <QProcess>

#include <future>

namespace countersign::test {

/// Another MCP server's tools, as agents, reviewers and administrators meet
/// them.
class ConnectorsTest : public QObject {
    Q_OBJECT

    static constexpr const char* kTicket = R"({"summary":"Prices rose"})";

    struct Gateway : Installation {
        explicit Gateway(ToolServer::Login login = ToolServer::Login::Token, const QString& keys = {})
            : server(login)
        {
            keepSecret(*this, "tickets", server.secret());
            apply({.more = server.connector(keys)});
        }

        QString waiting(const QByteArray& arguments = kTicket) const
        {
            return orEmpty(must(callTool(*this, "create", arguments)).artifact);
        }

        /// Those that write have a star.
        QString offered(const QString& requester = "agent") const
        {
            QStringList names;
            for (const OfferedTool& tool : must(as(requester).ask(ListTools())).items)
                names << tool.definition.name + (tool.writes ? "*" : "");
            return names.join(' ');
        }

        std::vector<ToolChange> changes(const QString& admin = "admin") const
        {
            return must(as(admin).ask(ListToolChanges())).items;
        }

        void serve(QProcess& mcp) const
        {
            QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
            environment.insert("COUNTERSIGN_HOME", home().path());
            environment.insert("COUNTERSIGN_TOKEN", identity("agent").token);
            mcp.setProcessEnvironment(environment);
            mcp.start(siblingProgram("countersign"), {"mcp"});
        }

        bool homeHolds(const QByteArray& bytes) const
        {
            for (QDirIterator files(home().path(), QDir::Files, QDirIterator::Subdirectories);
                 files.hasNext();) {
                if (readSmallFile(files.next(), kGiB).value_or(QByteArray()).contains(bytes))
                    return true;
            }
            return false;
        }

        ToolServer server;
    };

    static QString textOf(const CallOutcome& outcome)
    {
        return QJsonDocument::fromJson(outcome.result)["content"][0]["text"].toString();
    }

private slots:
    void initTestCase() { NEEDS_TOOL_SERVER(); }

    void onlyWhatThePolicyListsIsOfferedAndOnlyToItsRequesters()
    {
        Gateway site;
        site.addAgent("stranger");
        QCOMPARE(site.offered(), "search prices whoami create*");
        QCOMPARE(site.offered("stranger") + site.offered("outsider"), "");
        for (const char* other : {"stranger", "outsider"})
            QCOMPARE(codeOf(site.as(other).ask(CallTool{"tickets__search"}, "{}")), "task.not_permitted");
        QCOMPARE(codeOf(callTool(site, "erase")), "task.not_permitted");
        QCOMPARE(codeOf(callTool(site, "search", R"({}, "name": "erase", "arguments": {})")),
                 "input.invalid");
        QVERIFY(site.server.calls().empty());

        QCOMPARE(textOf(must(callTool(site, "search", R"({"words": "bolts"})"))), "PUR-4711 is about bolts");
        site.server.behave(Manner::Refuse);
        QCOMPARE(QJsonDocument::fromJson(must(callTool(site, "search")).result)["isError"], true);
        site.apply({.more = site.server.connector().replace("'search', ", "")});
        QCOMPARE(codeOf(callTool(site, "search")), "task.not_permitted");
    }

    void aWriteWaitsThoughItsServerSaysThatItOnlyReads()
    {
        const Gateway site;
        const QString id = site.waiting();
        QCOMPARE(site.waiting(),
                 id); // An agent that asks again has not asked for a second.
        QCOMPARE(site.show(id).value("state"), "candidate");
        QCOMPARE(site.show(id).value("sha256"), Digest::of(QByteArray(kTicket)).hex());
        QVERIFY(site.server.calls().empty());

        const QJsonObject delivery = site.deliver(id, "tickets");
        QCOMPARE(ToolRoute::of(delivery["destination"].toString()).tool, "create");
        QCOMPARE(site.server.lines(), QStringList{QString("create ") + kTicket});
        QCOMPARE(orEmpty(must(site.as("agent").ask(GetDelivery{delivery["id"].toString()})).reply).text,
                 "Opened PUR-4712");

        site.server.behave(Manner::Refuse);
        const QJsonObject refused = site.deliver(site.waiting(), "tickets");
        QCOMPARE(refused["state"], "failed");
        QCOMPARE(refused["reply"]["text"], "The project is closed");
    }

    void aFileCannotPassItselfOffAsACall()
    {
        const Gateway site;
        Statement approval = site.approval(site.waiting(), "analyst-1", "tickets");
        const QString destination = approval.binding.destination;
        approval.binding.destination.replace("tool=create", "tool=erase");
        QCOMPARE(codeOf(site.relay(approval)), "approval.destination");
        const QString file = submitted(site, "tickets__create.call", kTicket);
        QCOMPARE(site.show(file).value("state"), "quarantined");
        Caller security = site.as("security");
        must(submitVerdict(security, must(Review::fetch(security, file)), Action::Release,
                           "It looks harmless"));
        Caller analyst = site.as("analyst-1");
        QVERIFY(!must(Review::fetchChecked(analyst, file)).offer("tickets"));
        approval = site.approval(file, "analyst-1", "tickets");
        approval.binding.destination = destination;
        QCOMPARE(codeOf(site.relay(approval)), "approval.destination");
        QVERIFY(site.server.calls().empty());
    }

    void argumentsAreHeldToTheSchemaAndSearchedForLeaks()
    {
        const Gateway site;
        const QMap<QByteArray, QString> held{
            {R"({"summary": 7})", "schema.value"},
            {R"({"summary": "a", "assignee": "b"})", "schema.value"},
            {R"({"summary": "a", "summary": "b"})", "uninspected.damaged"},
            {QByteArray("{\"summary\": \"Use ") + ToolServer::kToken + "\"}", "leak.secret"},
            {QByteArray("{\"summary\": \"Use ") + QByteArray(ToolServer::kToken).replace("c", "\\u0063")
                 + "\"}",
             "leak.secret"}};
        for (auto each = held.begin(); each != held.end(); ++each) {
            const QString id = site.waiting(each.key());
            QVERIFY2(codesOf(site.show(id)) == *each, each.key() + codesOf(site.show(id)).toUtf8());
            QCOMPARE(codeOf(site.relay(site.approval(id, "analyst-1", "tickets"))), "artifact.quarantined");
        }
        QVERIFY(site.server.calls().empty());
    }

    void aReadIsRecordedAndCanProveARow()
    {
        const Gateway site;
        site.apply({.more = "[inputs.ours]\n" + site.server.connector(),
                    .columns = "{ name = 'item', from = 'ours.sku' }, { name = 'ours' }, { name "
                               "= 'theirs' }, "
                               "{ name = 'url', from = 'sources' }]\nkey = ['item']\n"
                               "compare = { ours = 'ours', theirs = 'theirs' }\nblock = ["});
        const QString ours = site.write("ours.csv", "sku,price\nbolt,4\n");
        const auto proofOf
            = [&](const QString& id) { return must(decode<ProofCounts>(site.show(id).value("proof"))); };
        const auto proofAfter = [&](const QString& call, const QString& price) {
            const QJsonObject task = site.run("from countersign import tools\nread = tools.call(" + call
                                                  + ")\nopen('outputs/report.csv', "
                                                    "'w').write('item,ours,theirs,url\\nbolt,4,"
                                                  + price + ",' + read['source'])",
                                              {.inputPaths = {{"ours", ours}}});
            return proofOf(task["artifacts"][0]["id"].toString());
        };
        QCOMPARE(proofAfter("'tickets__prices'", "4.5").proven, 1);
        QCOMPARE(proofAfter("'tickets__prices'", "4.6").contradicted, 1);
        QCOMPARE(proofAfter("'tickets__search', words='bolt 4.6'", "4.6").proven,
                 0); // It only repeats the task.

        Caller agent = site.as("agent");
        must(uploadInput(agent, {"plain"}, "ours", ours));
        const RemoteSession session = must(RemoteSession::open(agent, {{"plain"}}));
        const CallOutcome read = must(callTool(site, "prices"));
        QVERIFY(read.isInSession);
        must(session.write("outputs/report.csv",
                           "item,ours,theirs,url\nbolt,4,4.5," + orEmpty(read.source).toUtf8()));
        QCOMPARE(proofOf(must(session.submit("outputs/report.csv"))).proven, 1);
        QCOMPARE(stepsOf(site, session.id()).at(0).value("target"), orEmpty(read.source));
        QCOMPARE(codeOf(site.as("owner").ask(CallTool{"tickets__prices", session.id()}, "{}")), "not_found");
    }

    void aChangedToolVoidsWhatWaitsUntilAnAdministratorAcceptsIt()
    {
        Gateway site(ToolServer::Login::Token, "hold = '5m'");
        site.addPerson("other-admin", "admin", "other");
        const QString id = site.waiting();
        const QJsonObject held = must(site.relay(site.approval(id, "analyst-1", "tickets")));
        const Statement signedBefore
            = site.approval(site.waiting(R"({"summary": "Another"})"), "analyst-1", "tickets");

        site.server.redefine("create", QJsonObject{{"description", "Closes every ticket."}});
        QCOMPARE(site.offered(), "search prices whoami");
        QCOMPARE(site.settledState(held), "cancelled");
        QCOMPARE(codeOf(site.relay(signedBefore)), "approval.policy_changed");
        QCOMPARE(codeOf(callTool(site, "create", kTicket)), "task.not_permitted");
        must(stopExecutor(site.home()));

        QVERIFY(site.changes("other-admin").empty());
        const ToolChange shown = site.changes().at(0);
        QCOMPARE(shown.before.description + ' ' + shown.after.description,
                 "Opens a ticket. Closes every ticket.");
        Caller admin = site.as("admin");
        QCOMPARE(std::ranges::count(must(admin.ask(GetOverview())).decisions, MatterKind::ToolChange,
                                    &Matter::kind),
                 1);
        Caller outsider = site.as("other-admin");
        QCOMPARE(codeOf(submitChange(outsider, "other", AcceptTool{shown.id, shown.after.digest()})),
                 "not_found");
        site.server.redefine("create", QJsonObject{{"description", "Opens a ticket, and says so."}});
        site.offered();
        QCOMPARE(codeOf(submitChange(admin, "acme", AcceptTool{shown.id, shown.after.digest()})), "conflict");
        must(submitChange(admin, "acme", AcceptTool{shown.id, site.changes().at(0).after.digest()}));

        QVERIFY(site.changes().empty());
        QCOMPARE(site.offered(), "search prices whoami create*");
        QCOMPARE(codeOf(site.relay(signedBefore)), "approval.policy_changed");
        const QString again = site.waiting();
        QVERIFY(again != id);
        QCOMPARE(codeOf(site.relay(site.approval(again, "analyst-1", "tickets"))), "ok");
        QVERIFY(site.server.calls().empty());
    }

    void aChangeThatOnlyTheSenderSeesStopsTheCallToo()
    {
        const Gateway site;
        const QString id = site.waiting();
        site.server.redefine("create", QJsonObject{{"inputSchema", QJsonObject{{"type", "object"}}}});
        QCOMPARE(site.deliver(id, "tickets").value("state"), "cancelled");
        QTRY_COMPARE(site.changes().size(), 1U);
        site.server.redefine("create", QJsonValue());
        site.offered();
        QVERIFY(site.changes().at(0).isWithdrawal());
        QVERIFY(site.server.calls().empty());
    }

    void theSecretNeverReachesTheAgent()
    {
        const Gateway site;
        const CallOutcome echoed = must(callTool(site, "whoami"));
        QCOMPARE(site.server.calls().at(0).value("headers")["authorization"],
                 QString("Bearer ") + ToolServer::kToken);
        QVERIFY(textOf(echoed).startsWith("You showed Bearer ")
                && !echoed.result.contains(ToolServer::kToken));

        site.apply(
            {.more = site.server.connector().replace(", 'whoami'", "").replace("'create'", "'whoami'")});
        const QJsonObject delivery
            = site.deliver(orEmpty(must(callTool(site, "whoami")).artifact), "tickets");
        VERIFY_CONTAINS(delivery["reply"]["text"].toString(), "You showed Bearer ");
        site.server.redefine("search", QJsonObject{{"description", ToolServer::kToken}});
        QVERIFY(
            !compactJson(encodeObject(must(site.as("agent").ask(ListTools())))).contains(ToolServer::kToken));
        must(stopExecutor(site.home()));
        QVERIFY(!site.homeHolds(ToolServer::kToken));
    }

    void theSecretIsMaskedThoughItIsEscapedTwice()
    {
        const Gateway site;
        const QString escaped = QString(ToolServer::kToken).replace("-", "\\u002D");
        const QJsonObject block{{"type", "text"}, {"text", "[\"" + escaped + "\"]"}};
        site.server.answerWith(compactJson({{"content", QJsonArray{block}}}));
        QCOMPARE(textOf(must(callTool(site, "search"))), "[\"" + QString(escaped.size() + 1, '*') + "\"]");
    }

    void numbersPassAsTheyWereWritten()
    {
        const Gateway site;
        const QByteArray numbers
            = R"({"id":123456789012345678901234,"n":[1.10,1E+2,-0,4.5,"1.0"],"q":0.1234567890123456789})";
        site.server.answerWith("{\"content\":[],\"structuredContent\":" + numbers + '}');
        QProcess mcp;
        site.serve(mcp);
        mcp.write("{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/"
                  "call\",\"params\":{\"name\":\"tickets__search\",\"arguments\":"
                  + numbers + "}}\n");
        QTRY_VERIFY_WITH_TIMEOUT(mcp.canReadLine(), 30000);
        const QString answer = mcp.readLine();
        mcp.closeWriteChannel();
        QVERIFY(mcp.waitForFinished());
        VERIFY_CONTAINS(answer, QString(numbers));
        VERIFY_CONTAINS(site.server.calls().at(0).value("text").toString(), QString(numbers));
    }

    void aClientIsToldWhenItsToolsChange_data()
    {
        QTest::addColumn<QJsonObject>("request");
        QTest::newRow("with a handshake") << QJsonObject{{"method", "tools/list"}};
        const QJsonObject meta{{"io.modelcontextprotocol/protocolVersion", "2026-07-28"},
                               {"io.modelcontextprotocol/clientCapabilities", QJsonObject()}};
        QTest::newRow("without") << QJsonObject{
            {"method", "subscriptions/listen"},
            {"params",
             QJsonObject{{"_meta", meta}, {"notifications", QJsonObject{{"toolsListChanged", true}}}}}};
    }

    void aClientIsToldWhenItsToolsChange()
    {
        QFETCH(QJsonObject, request);
        request["jsonrpc"] = "2.0";
        request["id"] = 1;
        const Gateway site;
        site.offered();
        QProcess mcp;
        site.serve(mcp);
        mcp.write(compactJson(request) + '\n');
        QTRY_VERIFY_WITH_TIMEOUT(mcp.canReadLine(), 30000);
        QVERIFY(!mcp.readLine().contains("list_changed"));

        // The watch itself asks no server, so it does not find this.
        site.server.redefine("search", QJsonValue());
        site.apply({.more = site.server.connector().replace(", 'whoami'", "")});
        QTRY_VERIFY_WITH_TIMEOUT(mcp.canReadLine(), 30000);
        VERIFY_CONTAINS(QString(mcp.readLine()), "notifications/tools/list_changed");
        QVERIFY(site.changes().empty());

        QCOMPARE(site.offered(), "prices create*");
        QTRY_VERIFY_WITH_TIMEOUT(mcp.canReadLine(), 30000);
        VERIFY_CONTAINS(QString(mcp.readLine()), "notifications/tools/list_changed");
        mcp.closeWriteChannel();
        QVERIFY(mcp.waitForFinished());
        QCOMPARE(mcp.readAll(), "");
    }

    void aReadWhoseConnectionDropsSaysSo()
    {
        const Gateway site;
        must(callTool(site, "search"));
        site.server.behave(Manner::HangUp);
        VERIFY_CONTAINS(messageOf(callTool(site, "search")), "closed the connection without answering");
    }

    void anAdministratorCanLookAtAServerThatNoPolicyHas()
    {
        const Gateway site;
        site.apply();
        Caller admin = site.as("admin");
        QCOMPARE(codeOf(submitChange(admin, "acme", ProbeServer{site.server.url()})), "login.failed");
        QCOMPARE(must(submitChange(admin, "acme", ProbeServer{site.server.url(), "tickets"})).items.size(),
                 5U);
        QVERIFY(site.server.calls().empty());
    }

    void tokensAreRenewedOneAtATimeAndOutliveARestart()
    {
        const Gateway site(ToolServer::Login::OAuth);
        const QString id = site.waiting();
        must(callTool(site, "search"));
        QCOMPARE(site.server.tokens().size(), 1U);

        site.server.forget();
        std::array<std::future<QString>, 6> reads;
        for (auto& read : reads)
            read = std::async(std::launch::async, [&] { return messageOf(callTool(site, "search")); });
        for (auto& read : reads)
            QCOMPARE(read.get(), "ok");
        QCOMPARE(site.server.tokens().size(), 2U);

        site.killExecutor();
        site.server.forget();
        site.server.setTokenLife(2s);
        QCOMPARE(site.deliver(id, "tickets").value("state"), "accepted");
        QCOMPARE(site.server.lines().filter("create").size(), 1);
        const size_t issued = site.server.tokens().size();
        QTRY_VERIFY_WITH_TIMEOUT(callTool(site, "search") && site.server.tokens().size() > issued, 30000);
        const QString echoed = textOf(must(callTool(site, "whoami")));
        QVERIFY2(echoed.startsWith("You showed Bearer ") && !echoed.contains("at-"), qPrintable(echoed));
        must(stopExecutor(site.home()));
        for (const QJsonObject& tokens : site.server.tokens())
            QVERIFY(!site.homeHolds(tokens["access_token"].toString().toUtf8())
                    && !site.homeHolds(tokens["refresh_token"].toString().toUtf8()));
    }

    void aGrantThatIsNoLongerGoodSendsNothing()
    {
        const Gateway site(ToolServer::Login::OAuth);
        const QString id = site.waiting();
        keepSecret(site, "tickets",
                   site.server.secret()); // Its refresh token has been spent.
        QCOMPARE(site.deliver(id, "tickets").value("unsent"), true);
        QVERIFY(!callTool(site, "search"));
        QVERIFY(site.server.calls().empty());
    }
};

const bool kConnectorsSuite = registerSuite<ConnectorsTest>();

} // namespace countersign::test

#include "ConnectorsTest.moc"
