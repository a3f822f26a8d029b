#pragma once

#include <QtGlobal>

#include <array>
#include <deque>
#include <string_view>
#include <vector>

namespace countersign {

/// Stands for a value in sixteen bytes, however long the value is. The hash is keyed afresh in each
/// inspector, so a file cannot be made to collide.
using Fingerprint = std::array<quint64, 2>;
Fingerprint fingerprintOf(std::string_view value);

/// The values of an input's column.
class ValueSet {
public:
    void add(std::string_view value);
    /// Call after the last `add`.
    void seal();
    bool contains(std::string_view value) const;

private:
    std::vector<Fingerprint> m_values;
    size_t m_sealedSize = 0;
};

/// The key of every row, in which to look for repeats.
class KeyList {
public:
    struct Repeat {
        qint64 row;
        qint64 line;
        qint64 firstLine;
    };

    void add(std::string_view key, qint64 row, qint64 line);
    /// In the order of the file.
    std::vector<Repeat> repeats();

private:
    struct Entry {
        Fingerprint key;
        quint32 row; ///< A file of the largest size has fewer lines than this can count.
        quint32 line;
        auto operator<=>(const Entry&) const = default;
    };
    std::deque<Entry> m_entries; ///< Grows without a copy, which would double the peak.
};

} // namespace countersign
