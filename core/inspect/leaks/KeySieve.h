#pragma once

#include "inspect/prepared/Packer.h"

#include <bit>
#include <vector>

namespace countersign {

/// A Bloom filter of well-mixed keys, in a byte or two for each. It lets through all that were added, and
/// about one in twenty others.
class KeySieve {
public:
    explicit KeySieve(size_t keys = 0)
        : m_words(std::vector<quint64>(std::bit_ceil(keys / sizeof(quint64) + kFewestWords)))
    {
    }

    void add(quint64 key) { m_words[placeOf(key)] |= bitsOf(key); }
    bool mayHold(quint64 key) const { return (m_words[placeOf(key)] & bitsOf(key)) == bitsOf(key); }
    void pack(Packer& packer) { packer(m_words); }

private:
    static constexpr size_t kFewestWords = 64;

    size_t placeOf(quint64 key) const { return key & (m_words.size() - 1); }
    static quint64 bitsOf(quint64 key) { return quint64{1} << (key >> 58) | quint64{1} << (key >> 52 & 63); }

    FlatArray<quint64> m_words;
};

} // namespace countersign
