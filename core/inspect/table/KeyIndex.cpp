#include "inspect/table/KeyIndex.h"

#include "inspect/ByteSet.h"
#include "inspect/Utf8.h"
#include "inspect/table/BothCores.h"

#include <QRandomGenerator>

#include <bit>
#include <numeric>

namespace countersign {

namespace {

constexpr size_t kSlotsAhead = 16;

/// In one case and one Unicode form, with plain hyphens and single spaces.
std::string tidied(std::string_view text)
{
    QString tidy = toQString(text).normalized(QString::NormalizationForm_KC).toCaseFolded();
    tidy.removeIf([](QChar c) { return c.category() == QChar::Other_Format; });
    for (QChar& c : tidy)
        c = c.category() == QChar::Punctuation_Dash || c == u'−' ? u'-' : c == u'’' ? u'\'' : c;
    return tidy.simplified().toStdString();
}

void dropLeadingZeros(std::string& text, size_t begin)
{
    size_t kept = begin;
    for (size_t at = begin; at < text.size(); ++at) {
        const bool leads = text[at] == '0' && (kept == begin || !kDigitBytes.has(text[kept - 1]))
                           && kDigitBytes.has(text[at + 1]);
        if (!leads)
            text[kept++] = text[at];
    }
    text.resize(kept);
}

void dropPunctuation(std::string& text, size_t begin, bool isAscii)
{
    static constexpr ByteSet kKept("", "az09");
    if (isAscii) {
        text.erase(std::remove_if(text.begin() + static_cast<qsizetype>(begin), text.end(),
                                  [](char c) { return !kKept.has(c); }),
                   text.end());
        return;
    }
    QString rest = toQString(std::string_view(text).substr(begin));
    rest.removeIf([](QChar c) { return !c.isLetterOrNumber() && !c.isMark() && !c.isSurrogate(); });
    text.replace(begin, std::string::npos, rest.toStdString());
}

/// Seeded afresh in each inspector, so that a file cannot be made to collide.
quint32 hashOf(std::string_view key)
{
    static const size_t kSeed = QRandomGenerator::system()->generate64();
    size_t hash = kSeed + key.size();
    size_t word = 0;
    const auto mixIn = [&hash](size_t next) {
        const auto product = static_cast<__uint128_t>(hash ^ next) * 0x9E3779B97F4A7C15;
        hash = static_cast<size_t>(product) ^ static_cast<size_t>(product >> 64);
    };
    for (size_t at = 0; at + sizeof word < key.size(); at += sizeof word) {
        std::memcpy(&word, key.data() + at, sizeof word);
        mixIn(word);
    }
    // The last word overlaps the one before, since a copy of a fixed size is one instruction.
    if (key.size() >= sizeof word)
        std::memcpy(&word, key.data() + key.size() - sizeof word, sizeof word);
    else
        word = std::accumulate(key.begin(), key.end(), word,
                               [](size_t sum, unsigned char c) { return sum << 8 | c; });
    mixIn(word);
    return static_cast<quint32>(hash);
}

} // namespace

void appendIdentifier(std::string& out, std::string_view text, Matching matching)
{
    const size_t begin = out.size();
    out += trimmed(text);
    if (matching == Matching::Exact)
        return;

    bool isTidy = true;
    char last = 0;
    for (char& c : std::span(out).subspan(begin)) {
        const auto byte = static_cast<unsigned char>(c);
        isTidy &= byte >= ' ' && byte < 0x80 && (c != ' ' || last != ' ');
        last = c = static_cast<char>(c + (static_cast<unsigned char>(c - 'A') < 26 ? 'a' - 'A' : 0));
    }
    if (!isTidy)
        out.replace(begin, std::string::npos, tidied(text));
    if (matching == Matching::Zeros)
        dropLeadingZeros(out, begin);
    if (matching != Matching::Case)
        dropPunctuation(out, begin, isTidy);
}

template <class IsIt>
size_t KeyIndex::placeOf(quint32 hash, IsIt isIt) const
{
    const size_t mask = m_slots.size() - 1;
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
        if (const Slot& slot = m_slots[at]; slot.first == kNoRow || (slot.hash == hash && isIt(slot.first)))
            return at;
    }
}

KeyIndex::KeyIndex(Keys keys, Matching matching)
    : m_keys(std::move(keys))
    , m_matching(matching)
    , m_slots(largeVector<Slot>(std::bit_ceil(size_t{m_keys.rows->size()} * 3 / 2 + 1)))
{
    const RowNumber count = m_keys.rows->size();
    const std::vector<quint32> hashes = hashesOf(m_keys, 0, count);
    for (RowNumber row = count; row-- > 0;) {
        if (row >= kSlotsAhead)
            __builtin_prefetch(&m_slots[hashes[row - kSlotsAhead] & (m_slots.size() - 1)]);
        Slot& slot
            = m_slots[placeOf(hashes[row], [&](RowNumber later) { return isSameKey(later, m_keys, row); })];
        if (slot.first != kNoRow) {
            m_next.resize(count, kNoRow);
            m_isRepeat.resize(count);
            m_next[row] = slot.first;
            m_isRepeat[slot.first] = true;
        }
        slot = {hashes[row], row};
    }
}

std::vector<RowNumber> KeyIndex::findAll(const Keys& other) const
{
    std::vector<RowNumber> found = largeVector<RowNumber>(other.rows->size());
    inHalves(found.size(), [&](size_t begin, size_t end) {
        // By their hashes first, and then by their text, so that each pass can overlap its waits for memory.
        const std::vector<quint32> hashes = hashesOf(other, begin, end);
        const std::span<RowNumber> part = std::span(found).subspan(begin, end - begin);
        for (size_t at = 0; at < part.size(); ++at) {
            if (at + kSlotsAhead < part.size())
                __builtin_prefetch(&m_slots[hashes[at + kSlotsAhead] & (m_slots.size() - 1)]);
            part[at] = m_slots[placeOf(hashes[at], [](RowNumber) { return true; })].first;
        }
        for (size_t at = 0; at < part.size(); ++at) {
            m_keys.rows->lookAhead(part, at);
            const auto isIt
                = [&](RowNumber row) { return isSameKey(row, other, static_cast<RowNumber>(begin + at)); };
            if (part[at] != kNoRow && !isIt(part[at]))
                part[at] = m_slots[placeOf(hashes[at], isIt)].first;
        }
    });
    return found;
}

RowNumber KeyIndex::find(std::span<const std::string_view> parts) const
{
    std::string wanted;
    for (const std::string_view part : parts) {
        appendIdentifier(wanted, part, m_matching);
        wanted += '\0';
    }
    const auto isIt = [&](RowNumber row) {
        std::string key;
        spell(m_keys, row, key);
        return key == wanted;
    };
    return m_slots[placeOf(hashOf(wanted), isIt)].first;
}

void KeyIndex::spell(const Keys& keys, RowNumber row, std::string& out) const
{
    out.clear();
    for (const size_t column : keys.columns) {
        appendIdentifier(out, keys.rows->cell(row, column), m_matching);
        out += '\0';
    }
}

std::vector<quint32> KeyIndex::hashesOf(const Keys& keys, size_t begin, size_t end) const
{
    std::vector<quint32> hashes = largeVector<quint32>(end - begin);
    std::string key;
    for (size_t row = begin; row < end; ++row) {
        spell(keys, static_cast<RowNumber>(row), key);
        hashes[row - begin] = hashOf(key);
    }
    return hashes;
}

bool KeyIndex::isSameKey(RowNumber row, const Keys& other, RowNumber otherRow) const
{
    if (std::ranges::equal(m_keys.columns, other.columns, [&](size_t ours, size_t theirs) {
            return m_keys.rows->cell(row, ours) == other.rows->cell(otherRow, theirs);
        }))
        return true;
    std::string ours;
    std::string theirs;
    spell(m_keys, row, ours);
    spell(other, otherRow, theirs);
    return ours == theirs;
}

} // namespace countersign
