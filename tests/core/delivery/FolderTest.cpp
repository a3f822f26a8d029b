#include "delivery/Folder.h"
#include "support/Installation.h"

namespace countersign::test {

class FolderTest : public QObject {
    Q_OBJECT

    static Result<Arrival> deliver(
        const QString& folder, const QByteArray& stored = "approved",
        const std::function<Result<>()>& mayPublish = [] { return Result<>(); })
    {
        return deliverToFolder(must(File::inMemory(stored)),
                               {folder, "a.csv", Digest::of(QByteArray("approved"))}, mayPublish);
    }

private slots:
    void appearsWholeAndIsReadBack()
    {
        const Sandpit pit;
        bool wasEmptyUntilTheEnd = false;
        QVERIFY(deliver(pit.path("inbox"), "approved",
                        [&] {
                            wasEmptyUntilTheEnd = !pit.inbox().contains("a.csv");
                            return Result<>();
                        })
                == Arrival::Verified);
        QVERIFY(wasEmptyUntilTheEnd);
        QCOMPARE(pit.inbox(), (QMap<QString, QByteArray>{{"a.csv", "approved"}}));
    }

    void neverOverwritesEvenAtTheLastMoment()
    {
        const Sandpit pit;
        QCOMPARE(codeOf(deliver(pit.path("inbox"), "approved",
                                [&] { return writePrivateFile(pit.path("inbox/a.csv"), "theirs"); })),
                 "delivery.failed");
        QCOMPARE(pit.inbox(), (QMap<QString, QByteArray>{{"a.csv", "theirs"}}));
    }

    void leavesNothingWhenItIsStopped()
    {
        const Sandpit pit;
        QCOMPARE(codeOf(deliver(pit.path("inbox"), "tampered")), "approval.payload");
        QCOMPARE(codeOf(deliver(pit.path("inbox"), "approved",
                                [] { return fail(ErrorCode::ApprovalExpired, {}); })),
                 "approval.expired");
        QVERIFY(pit.inbox().isEmpty());
    }

    void followsNoLinkThatWasPutInItsWay()
    {
        const Sandpit pit;
        QVERIFY(QFile::link(pit.path("inbox"), pit.path("swapped")));
        QCOMPARE(codeOf(deliver(pit.path("swapped"))), "delivery.failed");
        QVERIFY(QFile::link(pit.path("elsewhere"), pit.path("inbox/a.csv")));
        QCOMPARE(codeOf(deliver(pit.path("inbox"))), "delivery.failed");
        QVERIFY(!QFile::exists(pit.path("elsewhere")));
        QCOMPARE(resolvePath(pit.path("swapped/new/../newer")), pit.path("inbox/newer"));
    }
};

const bool kFolderSuite = registerSuite<FolderTest>();

} // namespace countersign::test

#include "FolderTest.moc"
