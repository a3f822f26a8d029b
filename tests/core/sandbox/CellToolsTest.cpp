#include "platform/Waiting.h"
#include "sandbox/CellImage.h"
#include "sandbox/Kubectl.h"
#include "support/Suite.h"

#include <QDir>
#include <QTemporaryDir>

#include <fcntl.h>

namespace countersign::test {

/// What cells rely on outside themselves: kubectl, and the folder of images.
class CellToolsTest : public QObject {
    Q_OBJECT

private slots:
    void kubectlIsNeverHeldUpByWhatItPrints()
    {
        const QTemporaryDir folder;
        const ClusterSettings cluster{.kubectl = folder.filePath("kubectl")};
        must(writePrivateFile(cluster.kubectl, "#!/bin/sh\nfor n in $(seq 5000); do\n"
                                               "echo pod $n deleted; echo warning >&2\ndone\n"));
        QFile::setPermissions(cluster.kubectl, QFile::ReadOwner | QFile::ExeOwner);
        QVERIFY(must(Kubectl::run(cluster, {"delete"}, 30s, {})).startsWith("pod 1 deleted pod 2"));
        QCOMPARE(Kubectl::run({.kubectl = folder.filePath("none")}, {}, 30s, {}).error().code,
                 ErrorCode::CellUnavailable);
    }

    void theDraftOfAnInterruptedBuildGoesButNotThatOfARunningOne()
    {
        const QTemporaryDir folder;
        const Home home(folder.path());
        const QString draft = home.file("images/draft-abcdef");
        const auto addAndRemoveImage = [&] {
            const QString image = home.file("images/" + QString(64, 'b'));
            QDir().mkpath(image);
            QFile::link(image, home.file("images/named/old"));
            must(removeImage(home, "old"));
        };
        QDir().mkpath(draft + "/root");
        QDir().mkpath(home.file("images/named"));
        {
            const File building = must(File::open(home.file("images"), O_RDONLY));
            QVERIFY(tryLock(building, LockKind::Shared));
            addAndRemoveImage();
            QVERIFY(QFile::exists(draft));
        }
        addAndRemoveImage();
        QVERIFY(!QFile::exists(draft));
    }
};

const bool kCellToolsSuite = registerSuite<CellToolsTest>();

} // namespace countersign::test

#include "CellToolsTest.moc"
