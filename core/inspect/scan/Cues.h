#pragma once

#include "inspect/Source.h"

#include <QByteArrayList>

#include <array>

namespace countersign {

/// Strings without one of which no rule can match. Looking for them is far quicker than running the rules.
class Cues {
public:
    /// So many bytes hold a whole four-byte word of the file, wherever they stand.
    static constexpr qsizetype kShortest = 7;
    static constexpr qsizetype kLongest = 256;

    static bool accepts(const QByteArray& cue) { return cue.size() >= kShortest && cue.size() <= kLongest; }

    explicit Cues(const QByteArrayList& cues);

    /// Whether the file holds one, in any case, as ASCII or as UTF-16.
    Result<bool> areIn(const Source& file) const;

private:
    static constexpr int kSieveBits = 15;

    /// A cue, and the place in it of the first whole word.
    struct Placing {
        quint32 word = 0;
        qsizetype offset = 0;
        QByteArray cue;
    };

    static size_t slotOf(quint32 word) { return word * 0x9E3779B1U >> (32 - kSieveBits); }
    bool areIn(QByteArrayView bytes) const;
    bool standsAround(QByteArrayView bytes, qsizetype at) const;

    std::array<bool, size_t{1} << kSieveBits> m_sieve{};
    std::vector<Placing> m_placings; ///< In the order of their words.
};

} // namespace countersign
