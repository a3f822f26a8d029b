#include "store/Database.h"
#include "support/DummyKey.h"
#include "support/Installation.h"
#include "support/Ran.h"
#include "support/ToolServer.h"

#include <QDateTime>
#include <QDirIterator>
#include <QRegularExpression>

namespace countersign::test {

/// The homes in tests/released, each made by one release with keep-home.sh, and one that it makes
/// with today's programs.
class ReleasedHomesTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Sandpit> m_pit;
    QTemporaryDir m_today;

    /// "home" or "backup".
    void unpack(const QString& part) const
    {
        QFETCH_GLOBAL(const QString, folder);
        QFETCH_GLOBAL(const QString, version);
        const QString archive = QString("%1/%2-%3.tar.gz").arg(folder, part, version);
        QCOMPARE(QProcess::execute("tar", {"-xf", archive, "--no-same-owner", "-C", m_pit->path({})}), 0);
    }

    bool has(const QString& name) const { return QFile::exists(m_pit->path(name)); }
    QByteArray kept(const QString& name) const { return must(readSmallFile(m_pit->path(name), kGiB)); }

    Ran ask(const QString& command, const QString& token = {}) const
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("COUNTERSIGN_HOME", m_pit->home().path());
        environment.insert(token.isEmpty() ? "COUNTERSIGN_PASSPHRASE_FILE" : "COUNTERSIGN_TOKEN",
                           token.isEmpty() ? m_pit->path("passphrase") : token);
        return Ran::of(QStringList{siblingProgram("countersign")} + command.split(' ') << "--json",
                       environment, m_pit->path({}));
    }

    /// Where a later answer lacks or differs from the earlier, or nothing. It may have more fields, and may
    /// word a sentence anew, since those are not stored.
    static QString lossIn(const QJsonValue& later, const QJsonValue& earlier, const QString& place)
    {
        QString losses;
        if (earlier.isObject()) {
            for (const QString& field : earlier.toObject().keys())
                losses += lossIn(later[field], earlier[field], place + '.' + field);
        } else if (earlier.isArray() && earlier.toArray().size() == later.toArray().size()) {
            for (qsizetype index = 0; index < earlier.toArray().size(); ++index)
                losses += lossIn(later[index], earlier[index], place + '.' + QString::number(index));
        } else if (place.contains(QRegularExpression(R"(\.(shifts\.\d+\.sentence|gaps\.\d+\.message)$)"))
                       ? later.toString().isEmpty()
                       : later != earlier) {
            losses = place + ' ';
        }
        return losses;
    }

    void compareAnswers() const
    {
        const auto parsed
            = [](const QByteArray& json) { return QJsonDocument::fromJson('[' + json + ']').array().at(0); };
        for (int number = 0; const QString& command : QString(kept("commands")).trimmed().split('\n')) {
            const QJsonValue earlier = parsed(kept(QString("answers/%1.json").arg(number++)));
            QVERIFY(earlier.isArray() || earlier.isObject());
            QCOMPARE(lossIn(parsed(ask(command).out.toUtf8()), earlier, command), "");
        }
        QCOMPARE(ask("audit verify --checkpoint checkpoint.note").ending(), "0");
    }

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("folder");
        QTest::addColumn<QString>("version");
        const QString released = sourcePath("tests/released");
        const QStringList archives = QDir(released).entryList({"home-*.tar.gz"});
        QVERIFY(!archives.isEmpty());
        for (const QString& archive : archives) {
            const QString version = archive.section('-', 1).remove(".tar.gz");
            QTest::newRow(qPrintable(version)) << released << version;
        }
        QTest::newRow("today") << m_today.path() << COUNTERSIGN_VERSION;
    }

    void init()
    {
        QFETCH_GLOBAL(const QString, folder);
        if (QDir(folder).isEmpty()) {
            NEEDS_TOOL_SERVER();
            NEEDS_DUMMY_KEY();
            const Ran made = Ran::of(
                {sourcePath("tests/released/keep-home.sh"), QCoreApplication::applicationDirPath(), folder},
                QProcessEnvironment::systemEnvironment(), folder);
            QVERIFY2(made.status == 0, qPrintable(made.err.right(900)));
        }
        m_pit = std::make_unique<Sandpit>();
        unpack("home");
    }

    void itOpensWhole()
    {
        NEEDS_PROGRAM(fakeTimeLibrary(), "libfaketime");
        // Back to a second after it was made, while its approval still holds.
        m_pit->setClock(1s * (kept("made").trimmed().toLongLong() + 1 - QDateTime::currentSecsSinceEpoch()));
        m_pit->startWithClock();

        compareAnswers();
        QStringList titles;
        for (const QJsonValue task : QJsonDocument::fromJson(ask("task list").out.toUtf8()).array())
            titles << task["title"].toString();
        QCOMPARE(titles.value(titles.size() - 1), ask("policy show plain")["purpose"].toString());
        QCOMPARE(ask("verify receipt.json inbox/sent.csv --key log.pem").ending(), "0");
        if (has("set-receipt.json")) {
            const QString folder = QDir(m_pit->path("inbox")).entryList({"Weekly pack *"}).value(0);
            QVERIFY(QDir().rename(m_pit->path("inbox/" + folder), m_pit->path("set")));
            QCOMPARE(ask("verify set-receipt.json set --key log.pem").ending(), "0");
        }
        QCOMPARE(ask("relay approval.json --as analyst")["state"], "waiting");
        QCOMPARE(ask("relay approval.json").ending(), "3 approval.spent");

        // Its agent's token still works, and its sealed secret still opens.
        m_pit->write("leak.csv", "item,value\nan invented token,1\n");
        QCOMPARE(ask("submit --policy plain leak.csv", kept("token").trimmed())["findings"][0]["code"],
                 "leak.secret");
    }

    void itsBackupRestoresWhole()
    {
        unpack("backup");
        // A sealed one opens by its operator's passphrase, or by the recovery key.
        QStringList ways{"restore backup"};
        if (has("backup/home.sealed"))
            ways << "restore backup --recovery-key recovery.txt";
        for (const QString& way : std::as_const(ways)) {
            must(stopExecutor(m_pit->home()));
            QVERIFY(QDir(m_pit->home().path()).removeRecursively());
            QCOMPARE(ask(way).ending(), "0");
        }
        QCOMPARE(ask("resume").ending(), "0");
        compareAnswers();
    }

    /// Or the next release's home would say nothing of it.
    void todaysHasARowInEveryTable()
    {
        QFETCH_GLOBAL(const QString, folder);
        if (folder != m_today.path())
            return;
        const Database database(m_pit->home().file("store.sqlite"));
        QStringList empty;
        for (const Row& table :
             database.select("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name")) {
            if (database.count(table["name"].toString(), {}) == 0)
                empty << table["name"].toString();
        }
        // Only a team has the first, and the second would void the approval that is kept.
        QCOMPARE(empty.join(' '), "invitations pauses");
    }

    void oneFromALaterVersionIsRefusedUntouched()
    {
        {
            Database database(m_pit->home().file("store.sqlite"));
            database.transact([&] { database.setSetting("schema_version", "9999"); });
        }
        const auto files = [&] {
            QMap<QString, QByteArray> found;
            for (QDirIterator each(m_pit->home().path(), QDir::Files, QDirIterator::Subdirectories);
                 each.hasNext();) {
                if (const QString path = each.next(); each.fileName() != "executor.lock")
                    found[path] = must(readSmallFile(path, kGiB));
            }
            return found;
        };
        const auto before = files();
        VERIFY_CONTAINS(ask("queue")["error"]["message"].toString(), "written by a later version");
        QVERIFY(files() == before);
    }
};

const bool kReleasedHomesSuite = registerSuite<ReleasedHomesTest>();

} // namespace countersign::test

#include "ReleasedHomesTest.moc"
