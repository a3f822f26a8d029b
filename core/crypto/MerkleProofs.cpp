#include "crypto/MerkleProofs.h"

#include "base/Json.h"
#include "crypto/Merkle.h"

#include <bit>

namespace countersign {

namespace {

/// A node beside the way down from the root.
struct Sibling {
    qint64 first = 0;
    qint64 end = 0;
    bool isLeft = false;
};

/// The way down to the leaf `last`, or only to the highest node that ends with it.
struct Descent {
    std::vector<Sibling> siblings; ///< From the bottom up.
    qint64 first = 0; ///< Of the node that was reached.

    Descent(qint64 last, qint64 size, bool goesToLeaf)
    {
        for (qint64 end = size; goesToLeaf ? end - first > 1 : end != last + 1;) {
            const qint64 middle
                = first + static_cast<qint64>(std::bit_floor(static_cast<quint64>(end - first - 1)));
            siblings.insert(siblings.begin(),
                            last < middle ? Sibling{middle, end, false} : Sibling{first, middle, true});
            (last < middle ? end : first) = middle;
        }
    }
};

Digest rootOfRange(qint64 first, qint64 end, const SubtreeRoot& rootOf)
{
    const qint64 whole = first + static_cast<qint64>(std::bit_floor(static_cast<quint64>(end - first)));
    return whole == end ? rootOf(first, end)
                        : MerkleFrontier::nodeHash(rootOf(first, whole), rootOfRange(whole, end, rootOf));
}

Proof hashesAlong(const Descent& descent, const SubtreeRoot& rootOf)
{
    Proof proof;
    for (const Sibling& sibling : descent.siblings)
        proof.push_back(rootOfRange(sibling.first, sibling.end, rootOf));
    return proof;
}

} // namespace

Proof proveInclusion(qint64 index, qint64 size, const SubtreeRoot& rootOf)
{
    return hashesAlong({index, size, true}, rootOf);
}

bool provesInclusion(const Proof& proof, qint64 index, const Digest& leaf, const Checkpoint& tree)
{
    if (index < 0 || index >= tree.size)
        return false;
    const Descent descent(index, tree.size, true);
    if (proof.size() != descent.siblings.size())
        return false;
    Digest root = leaf;
    for (size_t at = 0; at < proof.size(); ++at)
        root = descent.siblings[at].isLeft ? MerkleFrontier::nodeHash(proof[at], root)
                                           : MerkleFrontier::nodeHash(root, proof[at]);
    return root == tree.root;
}

Proof proveConsistency(qint64 earlier, qint64 size, const SubtreeRoot& rootOf)
{
    const Descent descent(earlier - 1, size, false);
    Proof proof = hashesAlong(descent, rootOf);
    if (descent.first > 0) // Otherwise that node is the earlier root, which the verifier has.
        proof.insert(proof.begin(), rootOfRange(descent.first, earlier, rootOf));
    return proof;
}

bool provesConsistency(const Proof& proof, const Checkpoint& earlier, const Checkpoint& later)
{
    if (earlier.size < 1 || earlier.size > later.size)
        return false;
    const Descent descent(earlier.size - 1, later.size, false);
    if (proof.size() != descent.siblings.size() + (descent.first > 0 ? 1 : 0))
        return false;
    auto next = proof.begin();
    Digest earlierRoot = descent.first > 0 ? *next++ : earlier.root;
    Digest laterRoot = earlierRoot;
    for (const Sibling& sibling : descent.siblings) {
        if (sibling.isLeft)
            earlierRoot = MerkleFrontier::nodeHash(*next, earlierRoot);
        laterRoot = sibling.isLeft ? MerkleFrontier::nodeHash(*next, laterRoot)
                                   : MerkleFrontier::nodeHash(laterRoot, *next);
        ++next;
    }
    return earlierRoot == earlier.root && laterRoot == later.root;
}

QJsonArray proofToJson(const Proof& proof)
{
    QJsonArray json;
    for (const Digest& hash : proof)
        json.append(hash.hex());
    return json;
}

Result<Proof> proofFromJson(const QJsonValue& json)
{
    Proof proof;
    for (const QString& hex : stringsOf(json))
        proof.push_back(TRY(Digest::parse(hex)));
    return proof;
}

} // namespace countersign
