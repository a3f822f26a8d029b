#pragma once

#include "secrets/SecretParts.h"

#include <QByteArrayList>
#include <QMultiHash>

#include <bitset>
#include <vector>

namespace countersign {

/// Looks for stored secrets in a stream of bytes, as they stand and as base64, hex, UTF-16 or part of an
/// address. It only compares bytes, so it may run beside the secrets. One pass serves however many they are.
class SecretSearch {
public:
    explicit SecretSearch(const QByteArrayList& secrets);

    void add(QByteArrayView bytes);
    /// Where the first few matches begin.
    const std::vector<qint64>& offsets() const { return m_offsets; }

private:
    static constexpr int kFilterBits = 16;
    static size_t slotOf(quint64 ending);

    QMultiHash<quint64, QByteArray> m_forms; ///< By their last eight bytes.
    std::bitset<size_t{1} << kFilterBits> m_filter;
    qsizetype m_longest = 0;
    QByteArray m_recent;
    qint64 m_passed = 0; ///< Bytes before `m_recent`.
    std::vector<qint64> m_offsets;
};

} // namespace countersign
