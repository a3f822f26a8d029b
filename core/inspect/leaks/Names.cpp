#include "inspect/leaks/Names.h"

#include "inspect/leaks/TextTraits.h"

#include <QRegularExpression>

#include <numeric>

namespace countersign {

void Names::add(std::string_view value, const Words& words, quint64 key)
{
    if (words.size() < 2 || words.size() > kMostWords || kSmallLetterBytes.has(value.front())
        || std::ranges::any_of(value, [](char c) { return kDigitBytes.has(c); }))
        return;
    QVarLengthArray<quint64, kMostWords> kept;
    for (size_t word = 0; word < words.size(); ++word) {
        if (!words.isInitial(word))
            kept.append(words.firstKey(word));
    }
    if (kept.size() < 2)
        return;
    m_added.emplace_back(std::accumulate(kept.begin(), kept.end(), quint64{0}), key);
    m_addedWords.insert(m_addedWords.end(), kept.begin(), kept.end());
}

void Names::sift()
{
    m_words = KeySieve(m_addedWords.size());
    for (const quint64 word : std::exchange(m_addedWords, {}))
        m_words.add(word);
    m_keys.reserve(m_added.size());
    for (const auto& [sum, key] : std::exchange(m_added, {}))
        m_keys.add(sum, key);
}

QVarLengthArray<quint64, 4> Names::find(const Words& piece, Parts& before) const
{
    constexpr size_t kFarthestPart = 4; // In JSON, a middle name and two keys come between.
    QVarLengthArray<quint64, 4> found;
    const auto lookUp = [&](quint64 sum) {
        if (const quint64* key = m_keys.find(sum))
            found.append(*key);
    };

    std::array<quint64, kMostWords> sums{}; // Of the last word, the last two, and so on.
    size_t run = 0;
    bool isAllName = true;
    for (size_t word = 0; word < piece.size(); ++word) {
        const bool isKnown = m_words.mayHold(piece.firstKey(word));
        if ((!isKnown && run == 0 && !isAllName) || piece.isInitial(word))
            continue;
        if (!isKnown) {
            run = 0;
            isAllName = false;
            continue;
        }
        run = std::min(run + 1, kMostWords);
        for (size_t length = run; length > 1; --length)
            lookUp(sums[length - 1] = sums[length - 2] + piece.firstKey(word));
        sums[0] = piece.firstKey(word);
    }

    before.pass();
    if (!isAllName || run == 0 || run == kMostWords)
        return found;
    quint64 ofAll = sums[run - 1];
    for (const Parts::Part& part : before.m_last) {
        if (before.m_rowStart > 0 ? part.piece < before.m_rowStart
                                  : part.piece == 0 || part.piece + kFarthestPart < before.m_pieces)
            break;
        lookUp(sums[run - 1] + part.sum);
        lookUp(ofAll += part.sum);
    }
    std::shift_right(before.m_last.begin(), before.m_last.end(), 1);
    before.m_last.front() = {sums[run - 1], before.m_pieces};
    return found;
}

std::optional<std::pair<size_t, size_t>> columnsOfOneName(const QStringList& headings)
{
    static const QRegularExpression first(R"((?i)\s*(first|.*(first|given|fore)[ _-]?name|fname)\s*)");
    static const QRegularExpression last(R"((?i)\s*(last|.*(last|family|sur)[ _-]?name|lname)\s*)");
    const qsizetype ofFirst = headings.indexOf(first);
    const qsizetype ofLast = headings.indexOf(last);
    if (ofFirst < 0 || ofLast < 0)
        return std::nullopt;
    return std::pair<size_t, size_t>(ofFirst, ofLast);
}

} // namespace countersign
