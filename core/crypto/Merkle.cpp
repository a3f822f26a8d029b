#include "crypto/Merkle.h"

#include <bit>
#include <numeric>

namespace countersign {

Digest MerkleFrontier::nodeHash(const Digest& left, const Digest& right)
{
    return Digest::of('\x01' + left.bytes() + right.bytes());
}

Digest MerkleFrontier::leafHash(const QByteArray& entry)
{
    return Digest::of('\x00' + entry);
}

Result<MerkleFrontier> MerkleFrontier::restore(qint64 size, const QByteArray& saved)
{
    if (size < 0 || saved.size() != std::popcount(static_cast<quint64>(size)) * Digest::kBytes)
        return fail(ErrorCode::AuditBroken, "The audit log's tree is damaged.");
    MerkleFrontier frontier;
    frontier.m_size = size;
    for (qsizetype at = 0; at < saved.size(); at += Digest::kBytes)
        frontier.m_peaks.push_back(TRY(Digest::fromBytes(saved.sliced(at, Digest::kBytes))));
    return frontier;
}

void MerkleFrontier::append(const Digest& leaf, const NodeVisitor& completed)
{
    Digest peak = leaf;
    const int merges = std::countr_one(static_cast<quint64>(m_size++));
    for (int level = 1; level <= merges; ++level) {
        peak = nodeHash(m_peaks.back(), peak);
        m_peaks.pop_back();
        if (completed)
            completed(m_size - (qint64{1} << level), m_size, peak);
    }
    m_peaks.push_back(peak);
}

Digest MerkleFrontier::root() const
{
    if (m_peaks.empty())
        return Digest::of({});
    return std::accumulate(std::next(m_peaks.rbegin()), m_peaks.rend(), m_peaks.back(),
                           [](const Digest& right, const Digest& left) { return nodeHash(left, right); });
}

QByteArray MerkleFrontier::save() const
{
    QByteArray saved;
    for (const Digest& peak : m_peaks)
        saved += peak.bytes();
    return saved;
}

} // namespace countersign
