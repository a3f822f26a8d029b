#include "api/Audit.h"
#include "base/Json.h"
#include "sandbox/InspectorCell.h"
#include "support/Installation.h"

#include <fcntl.h>

namespace countersign::test {

class RepeatedWorkTest : public QObject {
    Q_OBJECT

    static constexpr const char* kNotes = "[artifacts.notes]\nfile = 'note-*.csv'\n";

    static QString writingNotes(int count, const QString& content = "a,b\\nc,d\\n")
    {
        return QString("for n in range(%1): open(f'outputs/note-{n:03}.csv', 'w').write(f'%2')")
            .arg(count)
            .arg(content);
    }

    /// Its executor's, under /proc.
    static QString folderOf(const Installation& site)
    {
        return "/proc/" + must(site.as("owner").call("status")).value("pid").toVariant().toString();
    }

    static QStringList preparedFilesOf(const Installation& site)
    {
        QStringList paths;
        const QDir open(folderOf(site) + "/fd");
        for (const QString& name : open.entryList(QDir::AllEntries | QDir::System)) {
            if (QFile::symLinkTarget(open.filePath(name)).startsWith("/memfd:prepared"))
                paths << open.filePath(name);
        }
        return paths;
    }

private slots:
    void anInputIsPreparedOnceSealedAndErasedWithItsTask()
    {
        const Installation site(
            {.more = QString(kNotes) + "[inputs.staff]\ncolumns = ['account']\nconfidential = ['account']"});
        QByteArray staff = "account\n";
        for (int row = 0; row < 50'000; ++row)
            staff += "AC-" + QByteArray::number(10'000'000 + 7 * row) + '\n';
        const TaskRequest request{.inputPaths = {{"staff", site.write("staff.csv", staff)}}};
        const QJsonObject task = site.run(writingNotes(8, "a,b\\nc,AC-{10000000 + n}\\n"), request);
        const std::vector<QJsonObject> files = objectsOf(task["artifacts"]);
        QCOMPARE(files.size(), 8U);
        for (const QJsonObject& file : files) {
            const QJsonObject shown = site.show(file["id"].toString());
            const bool isAccount = shown["name"] == "note-000.csv" || shown["name"] == "note-007.csv";
            QCOMPARE(codesOf(shown), isAccount ? "leak.confidential" : "");
        }

        if (!QDir(folderOf(site) + "/fd").isReadable())
            QSKIP("Only root can see what an executor has open.");
        const QStringList prepared = preparedFilesOf(site);
        QCOMPARE(prepared.size(), 1);
        QVERIFY(!File::open(prepared.front(), O_WRONLY).and_then([](const File& file) {
            return file.write("x");
        }));
        for (const QJsonObject& file : files) {
            const bool isHeld = file["state"] == "quarantined";
            Caller person = site.as(isHeld ? "security" : "analyst-1");
            must(submitVerdict(person, must(Review::fetchChecked(person, file["id"].toString())),
                               isHeld ? Action::Delete : Action::Reject, "Not wanted"));
        }
        QTRY_COMPARE_WITH_TIMEOUT(preparedFilesOf(site), QStringList(), 30'000);
    }

    void anEditChecksAgainOnlyWhatItAffects()
    {
        const Installation site({.more = kNotes});
        const QString report = site.artifact();
        const QString note = site.artifact("bolt\n", "note-1.csv");
        // Any check that is made from now on shows itself.
        QDir().mkpath(site.path("home/scan"));
        site.write("home/scan/ours.yar", "rule Bolt { strings: $a = \"bolt\" condition: $a }");

        site.apply({.effect = "max_validity = '10m'", .more = QString(kNotes) + "# A comment"});
        QCOMPARE(site.show(report).value("state"), "candidate");
        QCOMPARE(site.show(note).value("state"), "candidate");
        site.apply({.more = QString(kNotes) + "block = ['link.external']"});
        QCOMPARE(codesOf(site.show(note)), "malware");
        QCOMPARE(codesOf(site.show(report)), "");
        QCOMPARE(site.deliver(report).value("state"), "verified");
    }

    void aFileThatIsNoLongerDeclaredIsHeld()
    {
        const Installation site({.more = kNotes});
        const QString note = site.artifact("a,b\n", "note-1.csv");
        site.apply();
        QCOMPARE(codesOf(site.show(note)), "output.undeclared");
    }

    void aRuleThatIsChangedAndChangedAgainMeanwhileStillCounts()
    {
        const Installation site({.more = kNotes});
        const QJsonObject task = site.run(writingNotes(8));
        const QString stricter = QString(kNotes) + "columns = [{ name = 'a' }]\n";
        site.apply({.more = stricter});
        site.apply({.more = stricter + "# A comment"});
        for (const QJsonObject& file : objectsOf(task["artifacts"]))
            QCOMPARE(codesOf(site.show(file["id"].toString())), "schema.columns");
    }

    void newWorkGoesBeforeRechecks()
    {
        constexpr int kWaiting = 60;
        const Installation site({.more = kNotes});
        const QJsonObject task = site.run(writingNotes(kWaiting));
        Caller agent = site.as("agent");
        const QString path = site.write("report.csv", kReport);
        site.apply({.more = QString(kNotes) + "block = ['link.external']"});
        const TaskId newer = must(submitFile(agent, "plain", {}, path));
        const QString report
            = encodeObject(must(awaitTask(agent, newer))).value("artifacts")[0]["id"].toString();
        for (const QJsonObject& file : objectsOf(task["artifacts"]))
            QCOMPARE(site.show(file["id"].toString()).value("state"), "candidate");

        const auto checked = must(site.as("owner").list(ListAudit{{.parts = {"artifact.checked"}}}));
        QCOMPARE(std::ssize(checked), 2 * kWaiting + 1);
        const auto later = std::ranges::find(checked, report, &AuditEntry::subject) - checked.begin();
        QVERIFY2(later >= kWaiting / 3, qPrintable(QString::number(later)));
    }

    void anInspectorTellsApartTwoFilesOfOneNameAndSize()
    {
        InspectorCell inspector = must(InspectorCell::start({}));
        for (const QString value : {"one", "two"}) {
            const File file = must(File::inMemory("a,b\n" + value.toUtf8() + ",c\n"));
            const Inspection found = must(inspector.check({"same.csv", &file}, {}));
            const PreviewTarget target{{"same.csv", &file}, found};
            QCOMPARE(must(inspector.queryTable({{target}}, {}, {{0, 1}})).page.rows, Rows({{value, "c"}}));
            QCOMPARE(must(inspector.rows(target, {0, 1})).rows, Rows({{value, "c"}}));
        }
    }
};

const bool kRepeatedWorkSuite = registerSuite<RepeatedWorkTest>();

} // namespace countersign::test

#include "RepeatedWorkTest.moc"
