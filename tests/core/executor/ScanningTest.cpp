#include "client/Signing.h"
#include "executor/workflow/SecretSearch.h"
#include "findings/ScanFiles.h"
#include "operations/RemoteFile.h"
#include "support/Installation.h"

#include <QDirIterator>
#include <QRandomGenerator>

namespace countersign::test {

/// Malware, stored secrets, clean copies, and checks that do not finish: all through a real executor and its
/// cells.
class ScanningTest : public QObject {
    Q_OBJECT

    static PolicyParts anyFile() { return {.more = "[artifacts.any]\nfile = '*'"}; }

    static QString submit(const Installation& site, const QString& name, const QByteArray& content)
    {
        Caller agent = site.as("agent");
        return encodeObject(
                   must(awaitTask(agent, must(submitFile(agent, "plain", {}, site.write(name, content))))))
            .value("artifacts")[0]["id"]
            .toString();
    }

    static QByteArray zipped(const QByteArray& content)
    {
        return makeFile("zipfile.ZipFile('out', 'w', zipfile.ZIP_DEFLATED).writestr('in.txt', bytes.fromhex('"
                        + content.toHex() + "') + b' ' * 99)");
    }

    static Finding firstFinding(const QJsonObject& artifact)
    {
        return Finding::fromJson(artifact["findings"][0].toObject());
    }

private slots:
    void theStarterRulesKnowTheirSigns_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("rule");
        // Each is in two halves, so that no scanner takes this file for one.
        const auto row = [](const char* rule, const QByteArray& head, const QByteArray& tail) {
            QTest::newRow(rule) << head + tail << rule;
        };
        row("Antivirus_test_file", R"(X5O!P%@AP[4\PZX54(P^)7CC)7}$EICAR-STANDARD)",
            "-ANTIVIRUS-TEST-FILE!$H+H*");
        row("Reverse_shell", "bash -i >& /dev/", "tcp/192.0.2.1/1 0>&1");
        row("Disguised_PowerShell", "PowerShell -e", "nc " + QByteArray(40, 'A'));
        row("Web_shell", "eval($_", "POST['x']);");
        row("Macro_that_fetches_and_runs", "Sub Auto_Open: MSXML2.XML", "HTTP WScript.Shell");
        row("Encoded_Windows_program", "",
            QByteArray("..This program cannot be run in DOS mode..").toBase64());
        // Each of a rule's other ways of matching needs a cue of its own.
        const auto also = [](const char* rule, const QByteArray& head, const QByteArray& tail) {
            QTest::addRow("%s, %s", rule, tail.toHex().constData()) << head + tail << rule;
        };
        also("Reverse_shell", "sh -i >& /dev/", "udp/192.0.2.1/1");
        also("Reverse_shell", "nc 192.0.2.1 1 -", "e /bin/sh");
        also("Reverse_shell", "s.connect(( os.du", "p2( /bin/bash");
        also("Disguised_PowerShell", "IEX (a.Download", "String(b))");
        also("Disguised_PowerShell", {},
             QByteArray("I E X ( . d o w n l o a d s t r i n g ( ").replace(' ', '\0'));
        for (const char* variable : {"GET[", "REQUEST[", "COOKIE["})
            also("Web_shell", "system(base64_decode($_", variable);
        also("Macro_that_fetches_and_runs", "AutoOpen URLDownload", "ToFile ShellExecute");
        for (const QByteArray before : {"", "."})
            also("Encoded_Windows_program", {},
                 (before + "This program cannot be run in DOS mode..").toBase64());
        row("Link_to_diagnostic_tool", "ms-ms", "dt:/id PCWDiagnostic");
    }
    void theStarterRulesKnowTheirSigns()
    {
        static const Installation site(anyFile());
        QFETCH(QByteArray, text);
        QFETCH(QString, rule);
        const Finding found = firstFinding(site.show(submit(site, "a.zip", zipped(text))));
        QCOMPARE(found.code + ' ' + found.where, "malware member \"in.txt\"");
        VERIFY_CONTAINS(found.message, rule);
    }

    void whatIsScannedBesideTheReadingIsStillReportedFirst()
    {
        const Installation site(anyFile());
        site.write("home/scan/ours.yar", "rule Codename { strings: $a = \"Project Heron\" condition: $a }");
        const auto firstIn = [&](const QString& name, const QByteArray& content) -> QString {
            const Finding first = firstFinding(site.show(submit(site, name, content)));
            return first.code + ' ' + first.where;
        };
        for (const int rows : {1, 8000}) {
            const QByteArray table = "a,b\n=1+1,2\n" + (QByteArray(200, 'x') + ",y\n").repeated(rows);
            QCOMPARE(firstIn("a.csv", table + "Project Heron,z\n"), QString("malware ") + kWholeFile);
            const QString edit
                = "for n in range(%1): sheet.append([f'row {n}', n])\nsheet.append(['Project Heron'])";
            QCOMPARE(firstIn("a.ods", makeWorkbookAs("ods", edit.arg(rows))), "malware part content.xml");
        }
    }

    void aFileKeepsItsOwnMatchWhenTheScanOfAMemberFails()
    {
        const Installation site(anyFile());
        // YARA gives up on an expression with this many ways to match.
        site.write("home/scan/ours.yar", R"(rule Codename { strings: $a = "Project Heron" condition: $a }
            rule Tangled { strings: $a = /heron((a|aa){1,40}){1,40}z/ condition: $a })");
        const QByteArray file
            = makeFile("z = zipfile.ZipFile('out', 'w', zipfile.ZIP_DEFLATED)\n"
                       "z.comment = b'Project Heron'; z.writestr('in.txt', 'heron' + 'a' * 900); z.close()");
        const QJsonObject artifact = site.show(submit(site, "a.zip", file));
        QCOMPARE(Inspection::fromJson(artifact).describeScan(), "Not wholly scanned for malware.");
        QCOMPARE(firstFinding(artifact).code, "malware");
    }

    void anAdministratorsRulesRunAndAFaultyOneClearsNothing()
    {
        const Installation site(anyFile());
        const QJsonObject clean = site.show(submit(site, "a.txt", "Project Heron\n"));
        QCOMPARE(Inspection::fromJson(clean).describeScan(), "Scanned with YARA. ClamAV did not run.");
        QCOMPARE(clean["state"], "candidate");

        site.write("home/scan/ours.yar", "rule Codename { strings: $a = \"Project Heron\" condition: $a }");
        QCOMPARE(codesOf(site.show(submit(site, "a.txt", "Project Heron\n"))), "malware");
        VERIFY_CONTAINS(
            codesOf(site.show(submit(site, "a.xlsx", makeWorkbook("sheet['A2'] = 'Project Heron'")))),
            "malware");
        // Across the edge of the window in which a large file is scanned.
        QCOMPARE(
            codesOf(site.show(submit(
                site, "a.txt", QByteArray("-------\n").repeated(4 * kMiB).chopped(5) + "Project Heron\n"))),
            "malware");

        for (const QByteArray& saved :
             savedForms("rule Codename {\n strings: $a = \"Heron\" condition: $a }\n")) {
            site.write("home/scan/ours.yar", saved);
            QCOMPARE(codesOf(site.show(submit(site, "a.txt", "Project Heron\n"))), "malware");
        }

        site.write("home/scan/ours.yar", "\nrule Codename { condition: nonsense }");
        const QJsonObject unscanned = site.show(submit(site, "a.txt", "harmless\n"));
        QCOMPARE(unscanned["state"], "quarantined");
        VERIFY_CONTAINS(firstFinding(unscanned).message,
                        "YARA did not scan it: its rules are faulty in ours.yar, line 2");
        QCOMPARE(Inspection::fromJson(unscanned).describeScan(), "Not wholly scanned for malware.");
    }

    void aLargeFileIsJudgedWhole()
    {
        const Installation site(anyFile());
        // The middle mark lies where two blocks overlap.
        const QByteArray lines = QByteArray("-------\n").repeated(4 * kMiB);
        const QByteArray file = "HEAD\n" + lines + "middle\n" + lines + lines.left(kMiB) + "tail\n";
        const auto matches = [&](const QString& condition) {
            site.write("home/scan/ours.yar",
                       "import \"hash\"\nrule Whole { strings: $head = \"HEAD\" $middle = \"middle\" "
                       "$tail = \"tail\" condition: any of them and "
                           + condition.toUtf8() + " }");
            return codesOf(site.show(submit(site, "a.txt", file)));
        };
        QCOMPARE(matches(QString("uint32be(0) == 0x48454144 and #middle == 1 and $tail at filesize - 5 and "
                                 "hash.sha256(0, filesize) == \"%1\"")
                             .arg(Digest::of(file).hex())),
                 "malware");
        QCOMPARE(matches("(filesize < 2MB or not $head)"), "");
    }

    void rulesAreToldEachFilesNameAndType()
    {
        const Installation site(anyFile());
        site.write("home/scan/ours.yar", R"(
            rule Named { condition: filename == "Payroll.TXT" and extension == ".txt" }
            rule Placed { condition: filepath == "hr/list.txt" and filename == "list.txt" }
            rule Posing { condition: filetype == "ZIP" and extension == ".txt" }
            rule Unlisted { condition: not filename matches /\.(txt|xlsx|zip)$/i }
            rule Foreign { condition: owner != "root" })");
        const auto matchIn = [&](const QString& name, const QByteArray& content) {
            const QJsonObject artifact = site.show(submit(site, name, content));
            return artifact["state"] == "candidate" ? "none" : firstFinding(artifact).message;
        };
        const auto zipOf = [](const QString& name) {
            return makeFile("z = zipfile.ZipFile('out', 'w'); z.writestr('" + name
                            + "', 'plain'); z.close()");
        };
        QCOMPARE(matchIn("a.txt", "plain\n"), "none");
        QCOMPARE(matchIn("a.xlsx", makeWorkbook()), "none"); // Its parts have no names to test.
        QCOMPARE(matchIn("a.zip", zipOf("list.txt")), "none");
        VERIFY_CONTAINS(matchIn("Payroll.TXT", "plain\n"), "Named");
        VERIFY_CONTAINS(matchIn("a.zip", zipOf("hr/list.txt")), "Placed");
        VERIFY_CONTAINS(matchIn("a.txt", zipOf("list.txt")), "Posing");
        VERIFY_CONTAINS(matchIn("a.md", "plain\n"), "Unlisted");
    }

    void clamAvRunsInTheCellAndItsFailureClearsNothing()
    {
        NEEDS_PROGRAM(kClamScanPath, "clamav");
        const Installation site(anyFile());
        site.write("home/scan/ours.ndb",
                   "Countersign.Test:0:*:" + QByteArray("a marker of our own").toHex() + '\n');
        for (const QByteArray& harmless : {QByteArray("harmless\n"), QByteArray()}) {
            const QJsonObject clean = site.show(submit(site, "a.txt", harmless));
            QCOMPARE(codesOf(clean), "");
            QCOMPARE(Inspection::fromJson(clean).describeScan(), "Scanned with YARA and ClamAV.");
        }
        VERIFY_CONTAINS(firstFinding(site.show(submit(site, "a.zip", zipped("a marker of our own")))).message,
                        "ClamAV takes this for malware: Countersign.Test");

        site.write("home/scan/ours.ndb", "not a signature\n");
        const QJsonObject unscanned = site.show(submit(site, "a.txt", "harmless\n"));
        QCOMPARE(codesOf(unscanned), "uninspected.damaged");
        QCOMPARE(Inspection::fromJson(unscanned).describeScan(), "Scanned with YARA. ClamAV did not run.");
    }

    void aStoredSecretIsFoundPlacedAndNeverRepeated()
    {
        const Installation site(anyFile());
        const QByteArray secret = "correct/horse+battery";
        Caller analyst = site.as("analyst-1");
        QCOMPARE(codeOf(setSecret(analyst, "acme", "portal", secret)), "role.missing");
        Caller admin = site.as("admin");
        QCOMPARE(codeOf(setSecret(admin, "other", "portal", secret)), "role.missing");
        must(setSecret(admin, "acme", "portal", secret));
        QCOMPARE(site.show(submit(site, "a.txt", "correct horse\n"))["state"], "candidate");

        const QJsonObject held
            = site.show(submit(site, "a.xlsx", makeWorkbook("sheet['B1'] = '=\"" + secret + "\"'")));
        QCOMPARE(firstFinding(held).code + ' ' + firstFinding(held).where,
                 "leak.secret sheet \"Prices\", row 1, column B");
        QVERIFY(!compactJson(held).contains(secret));
        QCOMPARE(firstFinding(site.show(held["id"].toString(), "agent")).where, "(withheld)");
        for (const QByteArray& form : {secret.toHex(), ("x" + secret).toBase64(), secret.toPercentEncoding()})
            QCOMPARE(codesOf(site.show(submit(site, "a.zip", zipped("see" + form)))), "leak.secret");

        for (QDirIterator files(site.home().path(), {"*.sqlite*", "*.log"}, QDir::Files); files.hasNext();) {
            const QByteArray stored = must(readSmallFile(files.next(), kGiB));
            QVERIFY(!stored.contains(secret) && !stored.contains(secret.toBase64()));
        }
        QCOMPARE(must(admin.list("secret.list")).at(0).toObject().keys(),
                 QStringList({"id", "name", "set", "tenant"}));
        must(submitChange(admin, "acme", RemoveSecret{"portal"}));
        QCOMPARE(codesOf(site.show(submit(site, "a.txt", secret))), "");
    }

    void theSearchFindsASecretWhereverTheStreamIsCut()
    {
        QRandomGenerator random(8);
        const auto noise = [&](qsizetype size) {
            QByteArray bytes(size, '\0');
            std::ranges::generate(bytes, [&] { return static_cast<char>(random.bounded(256)); });
            return bytes;
        };
        for (int round = 0; round < 500; ++round) {
            const QByteArray secret = noise(random.bounded(8, 40));
            const QByteArray before = noise(random.bounded(50));
            const QByteArray plain = before + secret + noise(random.bounded(50));
            for (const QByteArray& stream : {plain, plain.toBase64(), plain.toHex(), noise(200)}) {
                SecretSearch search({noise(12), secret});
                for (qsizetype at = 0, step = 0; at < stream.size(); at += step)
                    search.add(stream.mid(at, step = random.bounded(1, 30)));
                QCOMPARE(search.offsets().empty(),
                         !stream.contains(secret) && stream != plain.toBase64() && stream != plain.toHex());
                QVERIFY(stream != plain || std::ranges::count(search.offsets(), before.size()) > 0);
            }
        }
    }

    void aCleanCopyIsANewArtifactOfTheSameRequest()
    {
        const Installation site(anyFile());
        const QString id = submit(site, "a.xlsx", makeWorkbook("sheet.column_dimensions['B'].hidden = True"));
        for (const char* who : {"agent", "support", "outsider"})
            QVERIFY(!site.as(who).call("artifact.clean", {{"id", id}}));
        Caller security = site.as("security");
        const QJsonObject copy = encodeObject(must(makeCleanCopy(security, id)));
        QCOMPARE(QStringList(
                     {copy["state"].toString(), copy["original"].toString(), copy["requester"].toString()}),
                 QStringList({"candidate", id, "agent"}));
        QCOMPARE(must(RemoteFile{copy["id"].toString()}.rows(security, {0, 9})).rows,
                 Rows({{"bolt"}, {"nut"}}));
        QCOMPARE(must(makeCleanCopy(security, id)).id, copy["id"].toString());
        QCOMPARE(site.show(id)["state"], "quarantined");
        QCOMPARE(site.show(id).value("clean_copies")[0]["id"], copy["id"]);
        QCOMPARE(codeOf(makeCleanCopy(security, submit(site, "a.txt", "text"))), "input.invalid");

        // The agent may see neither the original nor any way into it.
        for (const char* op :
             {"artifact.outline", "artifact.rows", "artifact.lines", "artifact.picture", "artifact.bytes"})
            QCOMPARE(codeOf(site.as("agent").call(op, {{"id", id}})), "role.missing");
    }

    void pixelsDoNotLaunderALeak()
    {
        const Installation site(anyFile());
        Caller security = site.as("security");
        const auto copyOf = [&](const QString& label) {
            return encodeObject(
                must(makeCleanCopy(security, submit(site, "a.svg",
                                                    "<svg viewBox='0 0 300 50' onload='go()'><text y='20'>"
                                                        + label.toUtf8() + "</text></svg>"))));
        };
        const QJsonObject harmless = copyOf("Prices");
        QCOMPARE(harmless["name"].toString() + ' ' + harmless["state"].toString(), "a.png candidate");
        QCOMPARE(codesOf(copyOf("AKIA" + QString(16, 'Q'))), "leak.secret");
    }

    void aLongCheckTellsItsProgressAndCanBeStopped()
    {
        const Installation site(anyFile());
        site.write("home/scan/slow.yar",
                   "rule Slow { condition: filesize > 9 and for all i in (0..9999999999) : (i >= 0) }");
        Caller agent = site.as("agent");
        const QString task = must(submitFile(agent, "plain", {}, site.write("long.txt", "a long story\n")));
        const QString id
            = must(agent.call("task.get", {{"id", task}})).value("artifacts")[0]["id"].toString();
        const auto seesProgress = [&](const char* who) {
            return must(site.as(who).call("artifact.get", {{"id", id}})).contains("progress");
        };
        QVERIFY(seesProgress("analyst-1") && !seesProgress("agent"));
        QCOMPARE(site.show(submit(site, "other.txt", "brief\n"))["state"], "candidate");

        QCOMPARE(codeOf(agent.call("check.stop", {{"id", id}})), "role.missing");
        const QJsonObject stopped = must(site.as("analyst-1").call("check.stop", {{"id", id}}));
        QCOMPARE(stopped["state"].toString() + ' ' + codesOf(stopped), "quarantined uninspected.limit");
    }
};

const bool kScanningSuite = registerSuite<ScanningTest>();

} // namespace countersign::test

#include "ScanningTest.moc"
