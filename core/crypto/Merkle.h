#pragma once

#include "base/Digest.h"

#include <functional>
#include <vector>

namespace countersign {

/// The right edge of an RFC 6962 tree: the roots of its complete subtrees, largest first. That is enough
/// to append to the tree and to compute its root.
class MerkleFrontier {
public:
    /// Is told the root over the leaves from `first` up to `end`.
    using NodeVisitor = std::function<void(qint64 first, qint64 end, const Digest& root)>;

    static Digest nodeHash(const Digest& left, const Digest& right);
    static Digest leafHash(const QByteArray& entry);
    static Result<MerkleFrontier> restore(qint64 size, const QByteArray& saved);

    void append(const Digest& leaf, const NodeVisitor& completed = {});
    qint64 size() const { return m_size; }
    Digest root() const;
    QByteArray save() const;

private:
    qint64 m_size = 0;
    std::vector<Digest> m_peaks;
};

} // namespace countersign
