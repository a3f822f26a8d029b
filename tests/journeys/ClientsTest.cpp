#include "support/MailServer.h"
#include "support/Ran.h"
#include "support/ToolServer.h"
#include "support/Website.h"

namespace countersign::test {

/// Runs tests/clients, where the official MCP and AWS clients meet the built programs, and docs/examples.
class ClientsTest : public QObject {
    Q_OBJECT

    const QString m_folder = sourcePath("tests/clients");

    const QString m_python = sourcePath("build/tools/bin/python");
    const QString m_newerNode = sourcePath("build/tools/bin/node");

    static QProcessEnvironment environmentIn(const Installation& site)
    {
        QProcessEnvironment environment;
        environment.insert("PATH", QCoreApplication::applicationDirPath() + ":/usr/bin:/bin");
        environment.insert("HOME", site.path("nobody"));
        if (site.way().remote())
            environment.insert("COUNTERSIGN_EXECUTOR", site.address().text());
        else
            environment.insert("COUNTERSIGN_HOME", site.home().path());
        environment.insert("COUNTERSIGN_TOKEN", site.identity("agent").token);
        return environment;
    }

    /// What it printed. If it fails, that goes to the log whole.
    static Result<QString> run(
        const QStringList& command, const QString& folder, const QProcessEnvironment& environment,
        const std::function<void(const QString&)>& onLine = [](const QString&) {})
    {
        QProcess process;
        QString printed;
        connect(&process, &QProcess::readyRead, &process, [&] {
            while (process.canReadLine()) {
                const QString line = QString::fromUtf8(process.readLine());
                printed += line;
                onLine(line.trimmed());
            }
        });
        process.setProcessEnvironment(environment);
        process.setWorkingDirectory(folder);
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.start(command.front(), command.mid(1));
        if (process.waitForFinished(300'000) && process.exitStatus() == QProcess::NormalExit
            && process.exitCode() == 0)
            return printed + QString::fromUtf8(process.readAll());
        std::puts((printed.toUtf8() + process.readAll()).constData());
        return fail(ErrorCode::Internal, command.back() + " failed. See above.");
    }

    /// See `decide` and `cutPower` in support.js.
    static void doAsAsked(const Installation& site, const QString& line)
    {
        if (line == "Power cut")
            site.killExecutor();
        const QStringList words = line.split(' ');
        if (words.size() != 3 || words[0] != "Analyst:")
            return;
        Caller analyst = site.as("analyst-1");
        const Review review = must(Review::fetchChecked(analyst, words[2]));
        if (words[1] == "approve")
            site.deliver(words[2], must(review.offer()).effect);
        else
            must(submitVerdict(analyst, review, words[1] == "return" ? Action::Return : Action::Reject,
                               "Check the signs", {}));
    }

    /// As Python's parser reads it.
    static QString readingOf(const MailServer::Received& mail)
    {
        const QString script = R"(
import email, email.policy, sys
mail = email.message_from_binary_file(sys.stdin.buffer, policy=email.policy.strict)
print(*(mail[name] for name in ("From", "To", "Cc", "Bcc", "Subject")), mail["Message-ID"].endswith("@acme.example>"), sep="|")
print(*(line[:9] + str(len(line)) for line in mail.get_body().get_content().splitlines()))
print(*((part.get_filename(), part.get_content_type(), part.get_payload(decode=True)) for part in mail.iter_attachments())))";
        const Ran ran = Ran::of({"/usr/bin/python3", "-I", "-X", "utf8", "-c", script}, {}, {}, mail.bytes);
        return mail.recipients.join(' ') + '\n' + ran.out + ran.err;
    }

    Result<QString> runSuite(const QStringList& command) const
    {
        const Website web;
        web.put("index.html", R"(<!doctype html><title>Shop</title><body style="margin: 0; height: 5000px">
            <form action=echo><input name=q style="width: 300px; height: 40px"></form>
            <button onclick="this.textContent = 'Bought'">Buy</button> <a href=/admin/index.html>Admin</a>)");
        const Installation site(web.policy({.execution = "shares = 'files'"}));
        Caller admin = site.as("admin");
        for (const QString& shares : QStringList{"output", "nothing"}) {
            const QString text = site.policyText(web.policy({.execution = "shares = '" + shares + "'"}));
            must(applyPolicy(admin, QString(text).replace(R"("plain")", "'shares-" + shares + "'")));
        }

        Caller analyst = site.as("analyst-1");
        must(submitVerdict(analyst, must(Review::fetchChecked(analyst, site.artifact())), Action::Return,
                           "Check the signs", {{.where = "row 2", .text = "Below zero"}}));

        QProcessEnvironment environment = environmentIn(site);
        environment.insert("SITE", web.url(""));
        environment.insert("SITE_FOLDER", QFileInfo(web.authority()).path());
        environment.insert("NEWER_NODE", m_newerNode);
        return run(command, m_folder, environment, [&](const QString& line) { doAsAsked(site, line); });
    }

    void runExample(const Installation& site, const QStringList& command,
                    const QProcessEnvironment& environment) const
    {
        const auto read = [](const QString& name) {
            return must(readSmallFile(sourcePath("docs/examples/" + name), kMiB));
        };
        for (const QString& name : QStringList{"orders.csv", command.back()})
            site.write(name, read(name));
        QFile::link(m_folder + "/node_modules", site.path("node_modules"));
        Caller admin = site.as("admin");
        must(applyPolicy(admin,
                         QString::fromUtf8(read("policy.toml")).replace("/srv/inbox", site.path("inbox"))));

        const QString printed = must(run(command, site.path(""), environment));
        VERIFY_CONTAINS(printed, "124.500000"); // The mean quantity.
        QCOMPARE(printed.count(" failed:"), 1);
        VERIFY_CONTAINS(printed, "403");
        const QString id = must(site.as("agent").list("artifact.own")).at(0)["id"].toString();
        QCOMPARE(site.show(id).value("state"), "candidate");
        QVERIFY(site.inbox().isEmpty());
        site.deliver(id, "finance");
        QCOMPARE(site.inbox().value("summary.csv"), "region,value\nnorth,92.4\nsouth,88.0\nwest,49.0\n");
    }

private slots:
    void init()
    {
        const bool needsBoto3 = QByteArray(QTest::currentTestFunction()).contains("Boto3");
        if (needsBoto3 && !QFile::exists(m_python))
            QSKIP("This needs a newer boto3 than Debian's: micromamba create -p build/tools -c conda-forge "
                  "boto3");
        if (!QFile::exists(m_folder + "/node_modules"))
            QSKIP("This needs the official clients: npm ci --prefix tests/clients");
    }

    void withTheNpmClients_data()
    {
        QTest::addColumn<QString>("file");
        const QStringList files = QDir(m_folder).entryList({"*.test.js"});
        QVERIFY(!files.isEmpty());
        for (const QString& file : files)
            QTest::newRow(qPrintable(file)) << file;
    }

    void withTheNpmClients()
    {
        QFETCH(QString, file);
        if (file == "conformance.test.js" && !QFile::exists(m_newerNode))
            QSKIP("This needs Node.js 22 or later: micromamba create -p build/tools -c conda-forge boto3 "
                  "nodejs");
        QCOMPARE(messageOf(runSuite({"/usr/bin/node", "--test-reporter=spec", file})), "ok");
    }

    void mailAndAnotherServersTools()
    {
        const MailServer mail;
        const ToolServer tools;
        const PolicyParts parts{.execution = "shares = 'files'", .more = mail.sections() + tools.connector()};
        const Installation site(parts);
        Caller admin = site.as("admin");
        must(applyPolicy(admin, site.policyText(parts)
                                    .replace(R"("plain")", "'shares-output'")
                                    .replace("shares = 'files'", "shares = 'output'")));
        QCOMPARE(messageOf(run({"/usr/bin/node", "--test-reporter=spec", "mcp-actions.js"}, m_folder,
                               environmentIn(site), [&](const QString& line) { doAsAsked(site, line); })),
                 "ok");

        QCOMPARE(tools.lines(), (QStringList{"prices {}", R"(create {"summary":"Prices rose"})",
                                             R"(search {"name":"its own","words":"bolt"})"}));
        const auto received = mail.received();
        QCOMPARE(std::ssize(received), 3);
        QCOMPARE(readingOf(received[0]),
                 "buying@acme.example\nreports@acme.example|buying@acme.example|None|None|Prices|True\n"
                 "They rose10\n\n");
        for (const MailServer::Received& each : {received[1], received[2]}) {
            QCOMPARE(
                readingOf(each),
                "buying@acme.example lager@acme.example chef@acme.example audit@acme.example\n"
                "reports@acme.example|buying@acme.example, lager@acme.example|chef@acme.example|None|"
                "Größere Änderungen für Schrauben 🔩 und Muttern, 価格の変更のお知らせ|True\n"
                "Grüße5 .1 long long1500\n"
                R"(('Größen.csv', 'text/csv', b'item,value\nbolt,2\n') ('a "b".txt', 'text/plain', b'Two'))"
                "\n");
        }
    }

    void withBoto3() { QCOMPARE(messageOf(runSuite({m_python, "-B", "boto3_test.py"})), "ok"); }

    // Both adapters reach a team's executor here, and a personal one above.
    void theExampleForMcp()
    {
        Installation site;
        site.serveTeam();
        runExample(site, {"/usr/bin/node", "mcp-agent.mjs"}, environmentIn(site));
    }

    void theExampleForBoto3()
    {
        Installation site;
        site.serveTeam();
        QProcessEnvironment environment = environmentIn(site);
        Caller admin = site.as("admin");
        must(applyPolicy(admin, site.policyText().replace(R"("plain")", R"("orders-summary")")));
        QProcess server;
        server.setProcessEnvironment(environment);
        server.start(siblingProgram("countersign"),
                     {"agentcore", "--listen", "127.0.0.1:0", "--policy", "orders-summary"});
        QVERIFY(server.waitForReadyRead());
        environment.insert("AWS_ENDPOINT_URL",
                           QString::fromUtf8(server.readLine().trimmed().split(' ').back()));
        environment.insert("AWS_DEFAULT_REGION", "us-east-1");
        environment.insert("AWS_ACCESS_KEY_ID", "agent");
        environment.insert("AWS_SECRET_ACCESS_KEY", site.identity("agent").token);
        runExample(site, {m_python, "agentcore_agent.py"}, environment);
        server.terminate();
        QVERIFY(server.waitForFinished());
    }
};

const bool kClientsSuite = registerSuite<ClientsTest>();

} // namespace countersign::test

#include "ClientsTest.moc"
