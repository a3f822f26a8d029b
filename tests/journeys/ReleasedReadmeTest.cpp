#include "support/Installation.h"
#include "support/Ran.h"

#include <QRegularExpression>

namespace countersign::test {

/// Whoever follows the README of an earlier release must get on with today's programs.
class ReleasedReadmeTest : public QObject {
    Q_OBJECT

private slots:
    void theCommandsOfTheFirstReleaseStillWork()
    {
        const QString readme = must(readSmallFile(sourcePath("tests/released/readme-0.1.0.md"), kMiB));
        QStringList blocks;
        for (const auto& block : QRegularExpression("(?s)```sh\n(.*?)```").globalMatch(readme))
            blocks << block.captured(1);
        QCOMPARE(blocks.size(), 3);

        // These install packages and build, which packaging/check-install.sh tries.
        for (const QString& line : blocks.takeFirst().trimmed().split('\n'))
            QVERIFY2(QFileInfo(sourcePath(line.section(' ', 0, 0))).isExecutable(), qPrintable(line));

        const Sandpit pit;
        pit.leaveOutSystemSignatures();
        QVERIFY(QDir().mkpath(pit.path("build/release")));
        QVERIFY(QFile::link(QCoreApplication::applicationDirPath(), pit.path("build/release/bin")));
        // The server runs until it is stopped, and another test may have its usual port.
        const QString address = QString("127.0.0.1:%1").arg(freePort());
        QString script = blocks.join('\n');
        script.replace("ARTIFACT", "$(countersign queue --json | jq -r '.[0].id')")
            .replace("--print-mcp-config", "--print-mcp-config | tee config.json")
            .replace("TOKEN=… countersign agentcore",
                     "TOKEN=$(grep -o 'cs_[0-9a-f]*' config.json) countersign agentcore --listen " + address
                         + " &");
        pit.write("typed.sh", script.toUtf8() + "trap 'kill $!' EXIT\nuntil curl -s --noproxy '*' "
                                  + address.toUtf8() + "; do kill -0 $!; sleep 0.1; done\n");

        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("HOME", pit.path({}));
        environment.insert("USER", "ana");
        environment.insert("COUNTERSIGN_HOME", pit.home().path());
        environment.insert("COUNTERSIGN_PASSPHRASE_FILE", pit.write("passphrase", "a test passphrase\n"));
        // At a terminal, where approve asks for a yes.
        const Ran ran = Ran::of(
            {"script", "--quiet", "--return", "--command", "bash -exo pipefail typed.sh", "/dev/null"},
            environment, pit.path({}), "yes\n");
        QVERIFY2(ran.status == 0, qPrintable(ran.out.right(900)));
        QCOMPARE(must(readSmallFile(pit.path("countersign-trial/inbox/cheapest.csv"), kKiB)),
                 "item,price\nnut,1\n");
        VERIFY_CONTAINS(must(readSmallFile(pit.path("countersign-trial/config.json"), kKiB)), "mcpServers");
    }
};

const bool kReleasedReadmeSuite = registerSuite<ReleasedReadmeTest>();

} // namespace countersign::test

#include "ReleasedReadmeTest.moc"
