#include "platform/Landlock.h"

#include "platform/File.h"
#include "support/Installation.h"
#include "support/Suite.h"

#include <fcntl.h>

#include <future>

namespace countersign::test {

class LandlockTest : public QObject {
    Q_OBJECT

private slots:
    void aLentFileCannotBeOpenedAgainToChangeIt()
    {
        const Sandpit pit;
        const File lent = must(File::openToRead(pit.write("theirs.csv", "a,b\n")));
        const QString again = QString("/proc/self/fd/%1").arg(lent.descriptor());
        must(makePrivateFolder(pit.path("scratch")));

        // Landlock holds only the thread that asks.
        const QStringList allowed = std::async(std::launch::async, [&] {
                                        QStringList opened;
                                        if (!confineWritingTo({pit.path("scratch")}))
                                            return opened;
                                        for (const auto& [name, flags] : {std::pair{"read", O_RDONLY},
                                                                          {"write", O_WRONLY},
                                                                          {"both", O_RDWR},
                                                                          {"truncate", O_RDONLY | O_TRUNC}}) {
                                            if (File::open(again, flags))
                                                opened << name;
                                        }
                                        if (File::open(pit.path("scratch/own"), O_WRONLY | O_CREAT))
                                            opened << "its own";
                                        return opened;
                                    }).get();
        if (allowed.isEmpty())
            QSKIP("This needs Landlock, from Linux 6.2.");
        QCOMPARE(allowed, QStringList({"read", "its own"}));
        QCOMPARE(lent.size(), 4);
    }
};

const bool kLandlockSuite = registerSuite<LandlockTest>();

} // namespace countersign::test

#include "LandlockTest.moc"
