#include "support/Installation.h"
#include "support/Ran.h"

#include <QFile>
#include <QJsonDocument>
#include <QProcess>
#include <QProcessEnvironment>
#include <QRegularExpression>

namespace countersign::test {

/// The built programs, driven from outside as a script would.
class CommandLineTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Sandpit> m_pit;
    QProcessEnvironment m_environment;

    Ran run(const QString& program, const QString& arguments)
    {
        return Ran::of(QStringList(program) + QProcess::splitCommand(arguments), m_environment,
                       m_pit->path({}));
    }

    Ran plain(const QString& arguments) { return run(siblingProgram("countersign"), arguments); }
    Ran json(const QString& arguments) { return plain(arguments + " --json"); }

    void setUp()
    {
        m_pit->write("policy.toml", m_pit->policyText().toUtf8());
        m_pit->write("task.py", "open('outputs/report.csv', 'w').write('item,value\\nbolt,-1.50\\n')");
        for (const char* step : {"init --tenant acme --name owner",
                                 "person add reviewer --role analyst support", "policy apply policy.toml"})
            QCOMPARE(json(step).ending(), "0");
    }

private slots:
    void init()
    {
        m_pit = std::make_unique<Sandpit>();
        m_environment = QProcessEnvironment::systemEnvironment();
        m_environment.insert("COUNTERSIGN_HOME", m_pit->home().path());
        m_environment.insert("COUNTERSIGN_PASSPHRASE_FILE",
                             m_pit->write("passphrase", "a test passphrase\n"));
    }

    void whatATaskPrintsCannotPassForTheCommandLinesOwn()
    {
        setUp();
        m_pit->write("task.py", "print('  No findings.\\r\\x1b[2J')\nopen('outputs/report.csv', "
                                "'w').write('item,value\\n  No findings.,=A1\\n')");
        const QJsonValue artifact = json("run --policy plain task.py")["artifacts"][0];
        for (const QString& command :
             QStringList{"run --policy plain task.py", "task show " + artifact["task"].toString(),
                         "show --rows 5 " + artifact["id"].toString(), "rows " + artifact["id"].toString(),
                         "evidence --row 1 " + artifact["id"].toString(), "inspect task.py"}) {
            const QStringList lines
                = plain(command)
                      .out.split('\n')
                      .filter("No findings.")
                      .filter(QRegularExpression(command == "inspect task.py" ? "print|write" : ""));
            QVERIFY2(!lines.isEmpty(), qPrintable(command));
            for (const QString& line : lines)
                QVERIFY2(line.startsWith("│ ") && !line.contains('\x1b') && !line.contains('\r'),
                         qPrintable(line));
        }
    }

    void revokingWhatHasGoneSaysThatItIsTooLate()
    {
        setUp();
        const QJsonValue artifact = json("run --policy plain task.py")["artifacts"][0];
        const QString id = artifact["id"].toString();
        QCOMPARE(json("revoke " + id + " --reason Early").ending(), "0");
        QCOMPARE(
            json("approve " + id + " --to out --as reviewer --wait --digest " + artifact["sha256"].toString())
                .ending(),
            "0");
        QCOMPARE(json("revoke " + id + " --reason Late").ending(), "3 artifact.state");
    }

    void aBackupOutlivesItsHomeAndItsMachine()
    {
        setUp();
        const QString id = json("run --policy plain task.py")["artifacts"][0]["id"].toString();
        VERIFY_CONTAINS(plain("status").out, "recovery save");
        VERIFY_CONTAINS(plain("backup backups/first").out, "recovery save");
        QCOMPARE(json("recovery save home/key.txt").ending(), "2 usage");
        QCOMPARE(json("recovery save key.txt").ending(), "0");
        QVERIFY(!plain("status").out.contains("recovery save"));
        QCOMPARE(json("recovery open backups/first --out one.txt").ending(), "0");
        const auto loseHome = [&] {
            VERIFY_CONTAINS(plain("stop").err, "No task is running.");
            QVERIFY(QDir(m_pit->home().path()).removeRecursively());
        };

        loseHome();
        QCOMPARE(json("restore backups/first").ending(), "0");
        QCOMPARE(json("show " + id).ending(), "0");

        m_pit->write("passphrase", "another machine's passphrase\n");
        loseHome();
        QCOMPARE(json("restore backups/first").ending(), "1 key.unavailable");
        QCOMPARE(json("restore backups/first --recovery-key one.txt").ending(), "0");
        QCOMPARE(json("person key owner --recovery-key one.txt").ending(), "3 login.failed");
        QCOMPARE(json("person key reviewer --recovery-key key.txt").ending(), "3 not_found");
        QCOMPARE(json("person key owner --recovery-key key.txt").ending(), "0");
        QCOMPARE(json("resume").ending(), "0");
        QCOMPARE(json("show " + id)["state"], "candidate");
    }

    void aReportIsStudiedReturnedAndSuperseded()
    {
        setUp();
        const QString first = json("run --policy plain task.py")["artifacts"][0]["id"].toString();
        QCOMPARE(json("rows " + first + " --sort Value --filter value<0")["rows"][0][0], "bolt");
        VERIFY_CONTAINS(plain("rows " + first + " --filter value>0").out, "0 of 0 rows, chosen from 1.");
        QCOMPARE(json("rows " + first + " --sort price").ending(), "2 usage");
        VERIFY_CONTAINS(plain("rows " + first + " --filter valeu>2").err, "There is no column \"valeu\"");
        VERIFY_CONTAINS(plain("evidence " + first + " --row 1").out, "owner was given what the task printed");
        QCOMPARE(json("changes " + first).ending(), "3 not_found");
        QCOMPARE(json("return " + first + " --as reviewer --reason Wrong --comment 1=Negative")["state"],
                 "returned");
        VERIFY_CONTAINS(plain("returned").out, "row 1: Negative");
        m_pit->write("report.csv", "item,value\nbolt,1.50\n");
        const QString second
            = json("submit --policy plain report.csv --supersedes " + first)["id"].toString();
        VERIFY_CONTAINS(plain("changes " + second).out, "-1.50 → 1.50");
        VERIFY_CONTAINS(plain("queue --search is:ready").out, second);
    }

    void aDraftIsTriedDescribedAndAppliedOnItsBase()
    {
        setUp();
        m_pit->write("draft.toml",
                     m_pit->policyText({.more = "[network]\nallow = ['GET https://a.example/*']"}).toUtf8());
        QCOMPARE(json("policy try draft.toml --url https://a.example/x").ending(), "0");
        QCOMPARE(json("policy try policy.toml --url https://a.example/x").ending(), "3");
        QCOMPARE(json("policy try draft.toml")["replayed"], 0);
        VERIFY_CONTAINS(plain("policy diff draft.toml").out,
                        "Wider · Web access · Tasks can now make the requests GET https://a.example/*");
        QCOMPARE(json("policy worksheet draft.toml --pdf sheet.pdf").ending(), "0");
        VERIFY_CONTAINS(plain("inspect sheet.pdf --rows 60").out, "Every page under a.example/");
        QCOMPARE(json("policy apply draft.toml --base 2").ending(), "3 conflict");
        QCOMPARE(json("policy apply draft.toml --base 1")["version"], 2);
        VERIFY_CONTAINS(plain("policy history plain").out, "Version 2, by owner");
        const QJsonValue old = json("person show owner")["fingerprint"];
        QCOMPARE(json("person key owner").ending(), "0");
        const QJsonValue next = json("person show owner")["fingerprint"];
        QVERIFY(next.isString() && next != old);
    }

    void aReportGoesFromRequestToDelivery()
    {
        setUp();
        m_environment.insert("COUNTERSIGN_TOKEN", json("agent add agent")["token"].toString());
        const QJsonValue artifact = json("run --policy plain --param a=1 task.py")["artifacts"][0];
        const QString approve = QString("approve %1 --to out --digest %2")
                                    .arg(artifact["id"].toString(), artifact["sha256"].toString());
        QCOMPARE(json(approve).ending(), "3 role.missing");
        m_environment.remove("COUNTERSIGN_TOKEN");

        VERIFY_CONTAINS(plain("queue --as reviewer").out, artifact["id"].toString());
        VERIFY_CONTAINS(plain("show --rows 5 " + artifact["id"].toString()).out, "bolt  -1.50");
        QCOMPARE(json(approve.section(" --digest", 0, 0)).ending(), "2 usage");
        QCOMPARE(json(approve.section(" --digest", 0, 0) + " --digest " + QString(64, '0')).ending(),
                 "3 approval.payload");
        QCOMPARE(json(approve + " --expires 16m").ending(), "3 approval.expired");
        QCOMPARE(json(approve + " --expires 15m --out signed.json --as reviewer").ending(), "0");
        QVERIFY(m_pit->inbox().isEmpty());
        QCOMPARE(json("relay signed.json --wait")["state"], "verified");
        QCOMPARE(json("relay signed.json").ending(), "3 approval.spent");
        VERIFY_CONTAINS(plain("deliveries").out, "verified");
        QCOMPARE(json("audit verify").ending(), "0");

        m_pit->write("reviewer.pem", json("person show reviewer")["public_key_pem"].toString().toUtf8());
        m_pit->write("owner.pem", json("person show owner")["public_key_pem"].toString().toUtf8());
        QCOMPARE(json("stop")["stopped"], true);
        QCOMPARE(json("verify signed.json inbox/report.csv --key reviewer.pem")["signer"], "reviewer");
        QCOMPARE(json("verify signed.json inbox/report.csv --key owner.pem").ending(),
                 "3 approval.signature");
        QCOMPARE(json("verify signed.json task.py --key reviewer.pem").ending(), "3 approval.payload");
        QCOMPARE(json("verify signed.json inbox/report.csv --key reviewer.pem --to file:///x").ending(),
                 "3 approval.destination");

        const QJsonDocument envelope
            = QJsonDocument::fromJson(must(readSmallFile(m_pit->path("signed.json"), kMiB)));
        const QByteArray payload = QByteArray::fromBase64(envelope["payload"].toString().toUtf8());
        m_pit->write("message", "DSSEv1 28 application/vnd.in-toto+json " + QByteArray::number(payload.size())
                                    + ' ' + payload);
        m_pit->write("signature",
                     QByteArray::fromBase64(envelope["signatures"][0]["sig"].toString().toUtf8()));
        VERIFY_CONTAINS(
            run("openssl", "pkeyutl -verify -pubin -inkey reviewer.pem -rawin -in message -sigfile signature")
                .out,
            "Verified Successfully");
    }

    void aSubmittedFileIsReleasedByItsDigest()
    {
        setUp();
        QCOMPARE(json("person add guard --role security").ending(), "0");
        m_pit->write("report.csv", "item,value\n=1+1,2\n");
        const Ran held = json("submit --policy plain report.csv");
        QCOMPARE(held.ending(), "3");
        VERIFY_CONTAINS(plain("quarantine --as guard").out, "active.formula");
        const QString release
            = "release " + held["id"].toString() + " --as guard --reason Harmless --digest ";
        QCOMPARE(json(release + QString(64, '0')).ending(), "3 approval.payload");
        QCOMPARE(json(release + held["sha256"].toString())["state"], "candidate");
        QCOMPARE(json("delete --as guard --reason Unwanted "
                      + json("submit --policy plain report.csv")["id"].toString())["state"],
                 "deleted");
    }

    void filesAndPeopleAreFoundAndNamed()
    {
        setUp();
        const QString id = json("run --policy plain task.py")["artifacts"][0]["id"].toString();
        VERIFY_CONTAINS(plain("search REPORT csv").out, id);
        VERIFY_CONTAINS(plain("search zebra").out, "Nothing");
        QCOMPARE(json("person add clerk --role support --display-name \"Stock Clerk\"")["display_name"],
                 "Stock Clerk");
        QCOMPARE(json("person name reviewer \"Lead Buyer\"")["display_name"], "Lead Buyer");
        VERIFY_CONTAINS(plain("person list").out, "Lead Buyer");
        VERIFY_CONTAINS(plain("audit story " + id).out, "report.csv");
        QVERIFY(!plain("audit export").out.contains("report.csv"));
        QCOMPARE(plain("audit list --person reviewer --from 2001-01-01").out.count('\n'), 2);
        QCOMPARE(plain("audit export --person reviewer --to 2001-01-01").out, "");
        QCOMPARE(json("audit list --from yesterday")["error"]["code"], "usage");
    }

    void theExitStatusSaysHowItWent()
    {
        QCOMPARE(json("queue").ending(), "2 not_initialised");
        setUp();
        m_pit->write("fails.py", "print('\\x1b[2J'); raise SystemExit(5)");
        m_pit->write("held.py", "open('outputs/other.csv', 'w')");
        QCOMPARE(json("run --policy plain held.py").ending(), "3");
        QCOMPARE(json("run --policy plain fails.py").ending(), "1");
        VERIFY_CONTAINS(plain("run --policy plain fails.py").out, "⟨U+001B⟩[2J");
        QCOMPARE(json("run --policy plain missing.py").ending(), "2 input.invalid");
        QCOMPARE(json("run --policy plain --input x task.py").ending(), "2 usage");
        QCOMPARE(json("init --tenant acme --name again").ending(), "3 conflict");
        QCOMPARE(json("queue --as stranger").ending(), "1 key.unavailable");
        QCOMPARE(json("clock reset").ending(), "0");
        for (const char* wrong :
             {"", "policy", "nonsense", "show", "queue --nonsense", "person add x --role chief"})
            QCOMPARE(json(wrong).ending(), "2 usage");
        QVERIFY(!QFile::exists(m_pit->home().file("keys/x.json")));

        m_environment.insert("COUNTERSIGN_TOKEN", "");
        QCOMPARE(json("task list").ending(), "3 login.failed");
        m_environment.remove("COUNTERSIGN_TOKEN");
        m_pit->write("passphrase", "another passphrase");
        QCOMPARE(json("queue").ending(), "1 key.unavailable");
    }

    void aWorkbooksRowsAreNamedAsItsSpreadsheetNamesThem()
    {
        setUp();
        m_pit->write("policy.toml",
                     m_pit
                         ->policyText({.more = "[artifacts.book]\nfile = '*.xlsx'\n[artifacts.slip]\nfile = "
                                               "'a.csv'\ntype = 'text/cvs'"})
                         .toUtf8());
        VERIFY_CONTAINS(plain("policy apply policy.toml").out, "nearest type is text/csv");
        m_pit->write("two.xlsx", makeWorkbook("book.create_sheet('More').append(['note'])"));
        const QString id = json("submit --policy plain two.xlsx")["id"].toString();
        VERIFY_CONTAINS(plain("rows " + id).out, "Sheet 1 of 2");
        VERIFY_CONTAINS(plain("rows " + id).out, "IN SHEET");
        QCOMPARE(json("return " + id + " --as reviewer --reason Wrong --comment 1=Negative").ending(), "0");
        VERIFY_CONTAINS(plain("returned").out, "sheet 1, row 2: Negative");
    }

    void aNameThatNoRuleTakesSaysWhyAndGoesNowhere()
    {
        setUp();
        m_pit->write("REPORT.CSV", "item,value\nbolt,1\n");
        const Ran submitted = json("submit --policy plain REPORT.CSV");
        VERIFY_CONTAINS(submitted.out, "only in lower case");
        QCOMPARE(json("person add guard --role security").ending(), "0");
        VERIFY_CONTAINS(plain(QString("release %1 --as guard --reason Fine --digest %2")
                                  .arg(submitted["id"].toString(), submitted["sha256"].toString()))
                            .out,
                        "nobody can approve it");
        QCOMPARE(QJsonDocument::fromJson(json("queue --as reviewer").out.toUtf8())[0]["goes_nowhere"], true);
    }

    void tokenWithoutItsTeamsAddressSetsNothingUp()
    {
        m_environment.insert("COUNTERSIGN_TOKEN", "cs_" + QString(64, '0'));
        QCOMPARE(json("task list").ending(), "3 login.failed");
        VERIFY_CONTAINS(plain("task list").err, "COUNTERSIGN_EXECUTOR");
        QVERIFY(!QFile::exists(m_pit->home().storeFile()));
    }

    void policiesAreVersionedComparedAndRolledBack()
    {
        setUp();
        m_pit->write("saved.toml", savedForms(m_pit->policyText())["UTF-16LE"]);
        QCOMPARE(json("policy apply saved.toml")["version"], 1);
        m_pit->write("policy.toml", m_pit->policyText({.effect = "approvals = 2"}).toUtf8());
        VERIFY_CONTAINS(plain("policy diff policy.toml").out, "+18: approvals = 2");
        QCOMPARE(json("policy apply policy.toml")["version"], 2);
        VERIFY_CONTAINS(plain("policy diff plain").out, "+18: approvals = 2");
        QCOMPARE(stringsOf(json("policy apply policy.toml")["warnings"]),
                 QStringList{"acme has no person or agent \"agent\"."});
        QCOMPARE(json("policy rollback plain")["version"], 3);
        QCOMPARE(json("policy show plain")["text"], m_pit->policyText());

        m_pit->write("policy.toml", m_pit->policyText({.effect = "aprovals = 2"}).toUtf8());
        QCOMPARE(json("policy check policy.toml").ending(), "2 policy.invalid");
        m_pit->write("policy.toml",
                     plain("policy starter simple-report --folder inbox --alone").out.toUtf8());
        QCOMPARE(json("policy apply policy.toml")["name"], "simple-report");
    }

    void inspectNeedsNoHome()
    {
        m_pit->write("policy.toml", m_pit->policyText().toUtf8());
        m_pit->write("a.csv", "Title\nitem;cost\n01;2\n03;4\n");
        const Ran seen = json("inspect a.csv --rows 1");
        QCOMPARE(seen.ending(), "0");
        QCOMPARE(seen["tables"][0]["above_header"][0][0], "Title");
        QCOMPARE(seen["tables"][0]["row_count"], 2);
        QCOMPARE(fromJsonArray<QStringList>(seen["tables"][0]["rows"]), Rows({{"01", "2"}}));
        QCOMPARE(json("inspect a.csv --policy policy.toml --artifact report").ending(), "3");
        QCOMPARE(json("inspect inbox").ending(), "2 input.invalid");
        QCOMPARE(json("doctor").ending(), "0");
        QVERIFY(!QFile::exists(m_pit->home().path()));
    }

    void helpGroupsCommandsByWhoUsesThem()
    {
        QMap<QString, QString> headings;
        for (const QString& part : plain("--help").out.split("\n\n")) {
            for (const auto& command : QRegularExpression("(?m)^  ([a-z-]+) ").globalMatch(part))
                headings[command.captured(1)] = part.section(':', 0, 0);
        }
        QCOMPARE(headings.keys("Other commands"), QStringList());
        QCOMPARE(headings["demo"], "Getting started");
        QCOMPARE(headings["mcp"], "For agents, and people who ask for work");
        QCOMPARE(headings["approve"], "For analysts");
        QCOMPARE(headings["release"], "For security staff");
        QCOMPARE(headings["policy"], "For administrators");
        QCOMPARE(headings["backup"], "For whoever runs the installation");
        VERIFY_CONTAINS(plain("policy --help").out, "Commands:\n  starter");
        VERIFY_CONTAINS(plain("manual").out, ".SH \"COMMANDS: FOR ANALYSTS\"\n.SS \"queue\"");
    }

    void everyCommandHasHelp()
    {
        VERIFY_CONTAINS(plain("--help").out, "Exit status");
        VERIFY_CONTAINS(plain("approve --help").out, "--digest HEX");
        VERIFY_CONTAINS(plain("person add --help").out, "--public-key FILE");
    }

    void aDeliveryIsProvenPausedBackedUpAndRestored()
    {
        setUp();
        m_environment.insert("XDG_STATE_HOME", m_pit->path("state"));
        const QJsonValue artifact = json("run --policy plain task.py")["artifacts"][0];
        const QString id = artifact["id"].toString();
        const QString approve = QString("approve %1 --to out --wait --as reviewer --digest %2")
                                    .arg(id, artifact["sha256"].toString());
        QCOMPARE(json("pause --policy plain --reason Drill")["pauses"][0]["policy"], "plain");
        QCOMPARE(json(approve).ending(), "3 task.paused");
        QCOMPARE(json("resume --tenant acme").ending(), "3 conflict");
        QCOMPARE(json("resume")["paused"], false);
        const QString delivery = json(approve)["id"].toString();

        m_pit->write("log.pem", plain("audit key").out.toUtf8());
        for (const QString& step :
             QStringList{"destination test plain out", "hold " + id + " --reason Inquiry",
                         "receipt " + delivery + " --out receipt.json", "backup saved",
                         "person remove reviewer --role support", "audit witness"})
            QCOMPARE(step + json(step).ending(), step + '0');
        VERIFY_CONTAINS(plain("audit story " + id).out, "reviewer approved the file for out.");
        QCOMPARE(plain("audit export --kind work --search resumed").out.count('\n'), 1);

        must(stopExecutor(m_pit->home()));
        QVERIFY(QDir(m_pit->home().path()).removeRecursively());
        for (const QByteArray& saved : savedForms(must(readSmallFile(m_pit->path("receipt.json"), kMiB)))) {
            m_pit->write("mailed.json", saved);
            QCOMPARE(json("verify mailed.json inbox/report.csv --key log.pem")["state"], "verified");
        }
        QCOMPARE(json("restore saved").ending(), "0");
        QCOMPARE(json("show " + id)["held_by"], "owner");
        QCOMPARE(json("audit witness").ending(), "1 audit.broken");
        QCOMPARE(json("audit witness --accept").ending(), "0");
    }

    void theDemoDeliversAndLeavesNothingBehind()
    {
        QVERIFY(QDir().mkdir(m_pit->path("tmp")));
        m_environment.insert("TMPDIR", m_pit->path("tmp"));
        const Ran demo = json("demo --headless");
        QCOMPARE(demo["state"], "verified");
        VERIFY_CONTAINS(demo.err, "37 of 40 rows proven, 3 unproven");
        VERIFY_CONTAINS(demo.err, "proof.contradicted");
        VERIFY_CONTAINS(demo.err, "schema.source");
        QCOMPARE(demo["branches"], (QJsonArray{"verified", "refused", "quarantined", "task.expired cancelled",
                                               "uncertain verified"}));
        QCOMPARE(demo["actions"], (QJsonObject{{"erp", "verified"},
                                               {"mail", "accepted"},
                                               {"suppliers", "accepted"},
                                               {"tickets", "verified"}}));
        VERIFY_CONTAINS(demo.err,
                        "to buying@demo.example and in a blind copy to audit@demo.example, through smtp:");
        VERIFY_CONTAINS(demo.err, "as a call of the tool schedule_review at http:");
        QVERIFY(QDir(m_pit->path("tmp")).isEmpty() && !QFile::exists(m_pit->home().path()));
    }

    void eachProgramLinksOnlyWhatItsPartAllows()
    {
        const QStringList parsers = QString("libmagic libexpat libzip libarchive libgsf libgumbo libmd4c "
                                            "libexif libqpdf libyara Qt6Pdf Qt6Svg")
                                        .split(' ');
        const QMap<QString, QStringList> forbidden{
            {"countersign", parsers + QStringList{"Qt6Sql", "Qt6Gui"}},
            {"countersign-console", parsers + QStringList{"Qt6Sql"}},
            {"countersignd", parsers + QStringList{"keychain", "Qt6Gui"}},
            {"countersign-inspector", {"keychain", "Qt6Sql", "Qt6Network"}}};
        for (const QString& program : forbidden.keys()) {
            const QString linked = run("readelf", "--dynamic \"" + siblingProgram(program) + '"').out;
            VERIFY_CONTAINS(linked, "BIND_NOW");
            for (const QString& library : forbidden[program])
                QVERIFY2(!linked.contains(library), qPrintable(program + " links " + library));
        }
        QCOMPARE(run(siblingProgram("countersign-inspector"), {}).status, 2);
    }
};

const bool kCommandLineSuite = registerSuite<CommandLineTest>();

} // namespace countersign::test

#include "CommandLineTest.moc"
