#include "crypto/Merkle.h"
#include "crypto/MerkleProofs.h"
#include "support/Suite.h"

namespace countersign::test {

class ProofsTest : public QObject {
    Q_OBJECT

    static constexpr qint64 kLargest = 40;

    static Digest leaf(qint64 index) { return MerkleFrontier::leafHash(QByteArray::number(index)); }

    static Digest rootOf(qint64 first, qint64 end)
    {
        MerkleFrontier tree;
        for (qint64 index = first; index < end; ++index)
            tree.append(leaf(index));
        return tree.root();
    }

    static Checkpoint treeOf(qint64 size) { return {{}, size, rootOf(0, size)}; }

    /// With each hash changed in turn, one hash fewer, and one more.
    static std::vector<Proof> spoiled(const Proof& proof)
    {
        std::vector<Proof> all(proof.size() + 1, proof);
        for (size_t at = 0; at < proof.size(); ++at)
            all[at][at] = leaf(-1);
        all.back().push_back(leaf(-1));
        if (!proof.empty())
            all.emplace_back(proof.begin(), proof.end() - 1);
        return all;
    }

private slots:
    void theyAreTheOnesInTheExampleOfRfc6962()
    {
        QVERIFY(proveInclusion(3, 7, rootOf) == (Proof{leaf(2), rootOf(0, 2), rootOf(4, 7)}));
        QVERIFY(proveInclusion(6, 7, rootOf) == (Proof{rootOf(4, 6), rootOf(0, 4)}));
        QVERIFY(proveConsistency(3, 7, rootOf) == (Proof{leaf(2), leaf(3), rootOf(0, 2), rootOf(4, 7)}));
        QVERIFY(proveConsistency(4, 7, rootOf) == Proof{rootOf(4, 7)});
        QVERIFY(proveConsistency(6, 7, rootOf) == (Proof{rootOf(4, 6), leaf(6), rootOf(0, 4)}));
    }

    void inclusionHoldsForItsOwnLeafAlone()
    {
        for (qint64 size = 1; size <= kLargest; ++size) {
            const Checkpoint tree = treeOf(size);
            for (qint64 index = 0; index < size; ++index) {
                const Proof proof = proveInclusion(index, size, rootOf);
                QVERIFY(provesInclusion(proof, index, leaf(index), tree));
                QVERIFY(!provesInclusion(proof, index + 1, leaf(index), tree)
                        && !provesInclusion(proof, index, leaf(-1), tree));
                for (const Proof& wrong : spoiled(proof))
                    QVERIFY(!provesInclusion(wrong, index, leaf(index), tree));
            }
        }
    }

    void consistencyHoldsOnlyForATreeThatGrew()
    {
        for (qint64 size = 1; size <= kLargest; ++size) {
            const Checkpoint later = treeOf(size);
            for (qint64 count = 1; count <= size; ++count) {
                const Checkpoint earlier = treeOf(count);
                const Proof proof = proveConsistency(count, size, rootOf);
                QVERIFY(provesConsistency(proof, earlier, later));
                QVERIFY(!provesConsistency(proof, {{}, count, leaf(-1)}, later)
                        && !provesConsistency(proof, earlier, {{}, size, leaf(-1)}));
                for (const Proof& wrong : spoiled(proof))
                    QVERIFY(!provesConsistency(wrong, earlier, later));
            }
        }
    }
};

const bool kProofsSuite = registerSuite<ProofsTest>();

} // namespace countersign::test

#include "ProofsTest.moc"
