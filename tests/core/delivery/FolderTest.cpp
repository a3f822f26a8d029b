#include "delivery/Folder.h"

#include "delivery/Paths.h"
#include "support/Sets.h"

namespace countersign::test {

class FolderTest : public QObject {
    Q_OBJECT

    /// "ok", or why nothing was sent.
    static QString deliver(
        const QString& folder, const QByteArray& stored = "approved",
        const Gate& gate = [] { return Result<>(); })
    {
        FolderDestination destination(
            {.address = "file://" + folder + "/a.csv", .digest = Digest::of(QByteArray("approved"))});
        const DeliveryResult result = destination.send(must(File::inMemory(stored)), gate, {});
        return result.outcome == DeliveryOutcome::Verified ? "ok"
               : result.outcome == DeliveryOutcome::Unsent ? result.detail
                                                           : "unclear";
    }

    static FolderDestination destinationOfSet(const Sandpit& pit)
    {
        return FolderDestination({.address = "file://" + pit.path("inbox/pack/"),
                                  .files = {{{}, "a.txt", Digest::of(QByteArray("a"))},
                                            {{}, "b.txt", Digest::of(QByteArray("b"))}}});
    }

    static DeliveryOutcome deliverSet(const Sandpit& pit, const Gate& gate)
    {
        std::vector<File> contents;
        for (const char* content : {"a", "b"})
            contents.push_back(must(File::inMemory(content)));
        return destinationOfSet(pit).sendSet(contents, gate, {}).outcome;
    }

private slots:
    void aSetIsPrivateUntilItAppearsWhole()
    {
        const Sandpit pit;
        QFileInfoList atTheGate;
        QCOMPARE(deliverSet(pit,
                            [&] {
                                atTheGate = QDir(pit.path("inbox"))
                                                .entryInfoList(QDir::AllEntries | QDir::Hidden
                                                               | QDir::NoDotAndDotDot);
                                return atTheGate.value(0).permission(QFile::ExeOther)
                                           ? fail(ErrorCode::Cancelled, "It is open.")
                                           : Result<>();
                            }),
                 DeliveryOutcome::Verified);
        QVERIFY(atTheGate.size() == 1 && atTheGate[0].isHidden() && !QFile::exists(atTheGate[0].filePath()));
        QCOMPARE(filesBelow(pit.path("inbox")), (FileContents{{"pack/a.txt", "a"}, {"pack/b.txt", "b"}}));
    }

    void aSetReplacesNotEvenAnEmptyFolder()
    {
        const Sandpit pit;
        QCOMPARE(deliverSet(pit, [&] { return makePrivateFolder(pit.path("inbox/pack")); }),
                 DeliveryOutcome::Unsent);
        QVERIFY(filesBelow(pit.path("inbox")).isEmpty());
    }

    void lookingForASetClearsAwayItsDraftAndNoPartThenAppears()
    {
        const Sandpit pit;
        QCOMPARE(deliverSet(pit,
                            [&] {
                                destinationOfSet(pit).lookForSet();
                                return Result<>();
                            }),
                 DeliveryOutcome::Unsent);
        QVERIFY(QDir(pit.path("inbox")).isEmpty(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot));
    }

    void appearsWholeAndIsReadBack()
    {
        const Sandpit pit;
        bool wasEmptyUntilTheEnd = false;
        QVERIFY(deliver(pit.path("inbox"), "approved",
                        [&] {
                            wasEmptyUntilTheEnd = !pit.inbox().contains("a.csv");
                            return Result<>();
                        })
                == "ok");
        QVERIFY(wasEmptyUntilTheEnd);
        QCOMPARE(pit.inbox(), (QMap<QString, QByteArray>{{"a.csv", "approved"}}));
    }

    void neverOverwritesEvenAtTheLastMoment()
    {
        const Sandpit pit;
        VERIFY_CONTAINS(deliver(pit.path("inbox"), "approved",
                                [&] { return writePrivateFile(pit.path("inbox/a.csv"), "theirs"); }),
                        "File exists");
        QCOMPARE(pit.inbox(), (QMap<QString, QByteArray>{{"a.csv", "theirs"}}));
    }

    void leavesNothingWhenItIsStopped()
    {
        const Sandpit pit;
        VERIFY_CONTAINS(deliver(pit.path("inbox"), "tampered"), "damaged");
        VERIFY_CONTAINS(deliver(pit.path("inbox"), "approved",
                                [] { return fail(ErrorCode::ApprovalExpired, "Too late."); }),
                        "Too late");
        QVERIFY(pit.inbox().isEmpty());
    }

    void followsNoLinkThatWasPutInItsWay()
    {
        const Sandpit pit;
        QVERIFY(QFile::link(pit.path("inbox"), pit.path("swapped")));
        VERIFY_CONTAINS(deliver(pit.path("swapped")), "now leads somewhere");
        QVERIFY(QFile::link(pit.path("elsewhere"), pit.path("inbox/a.csv")));
        VERIFY_CONTAINS(deliver(pit.path("inbox")), "File exists");
        QVERIFY(!QFile::exists(pit.path("elsewhere")));
        QCOMPARE(factsOf(pit.path("swapped/new/../newer")).resolved, pit.path("inbox/newer"));
    }
};

const bool kFolderSuite = registerSuite<FolderTest>();

} // namespace countersign::test

#include "FolderTest.moc"
