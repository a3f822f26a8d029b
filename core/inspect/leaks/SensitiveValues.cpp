#include "inspect/leaks/SensitiveValues.h"

#include "inspect/ByteSet.h"
#include "inspect/leaks/NumbersInText.h"
#include "inspect/leaks/SourcePieces.h"
#include "inspect/leaks/TextTraits.h"
#include "inspect/sources/SourceTables.h"
#include "inspect/table/Layout.h"

#include <cmath>

namespace countersign {
namespace {

constexpr size_t kMaxWordsPerValue = 8; // A longer value is known by its start.
constexpr size_t kAdditionsPerBatch = 512;

/// A cell never sees a removed value, so a short one that turns up is far more likely to be chance.
struct Threshold {
    size_t characters;
    int digits;
    int significantDigits;
};
constexpr Threshold kConfidentialThreshold{5, 5, 3};
constexpr Threshold kRemovedThreshold{8, 8, 7};

constexpr const char* kEverydayWords = "total subtotal average count value other none unknown not applicable "
                                       "true false active inactive pending "
                                       "approved rejected closed complete completed cancelled standard "
                                       "default missing unresolved january february "
                                       "march april august september october november december monday "
                                       "tuesday wednesday thursday friday saturday sunday";

enum class Treatment : std::uint8_t { Removed, Kept, Confidential };

struct GuardedTable {
    Layout layout;
    std::vector<Treatment> kinds;
    QStringList names; ///< The policy's names for the columns that it lists.

    Treatment kindOf(size_t column) const
    {
        return column < kinds.size() ? kinds[column] : Treatment::Removed;
    }
};

Result<GuardedTable> classifyColumns(const InputGuard& guard, const Source& table)
{
    GuardedTable guarded{TRY(detectLayout(table, guard.columns))};
    guarded.layout.dialect.skipsSpaces = guarded.layout.isSpacedOut();
    guarded.kinds.resize(guarded.layout.header.size());
    guarded.names.resize(static_cast<qsizetype>(guarded.layout.header.size()));
    for (const WantedColumn& column : guard.columns) {
        for (const size_t position : guarded.layout.find(column)) {
            guarded.kinds[position]
                = guard.confidential.contains(column.name) ? Treatment::Confidential : Treatment::Kept;
            guarded.names[static_cast<qsizetype>(position)] = column.name;
        }
    }
    return guarded;
}

template <class Visit>
Result<> forEachGuardedRow(const Source& table, const GuardedTable& guarded, Visit visit)
{
    RecordReader reader(table, guarded.layout.dialect, guarded.layout.firstRow);
    return forEachRecord(reader, [&](const Record& record) -> Result<> {
        visit(record);
        return {};
    });
}

} // namespace

const SensitiveValues::Entry* SensitiveValues::entryOf(quint64 key) const
{
    const Entry* entry = m_entries.find(key);
    return entry && entry->rows > 0 ? entry : nullptr;
}

const SensitiveValues::Entry* SensitiveValues::entryOf(const Figure& figure) const
{
    const bool mayBeOne = (figure.digits == 0 || hasNumbersOf(figure.digits)) && m_starts.mayHold(figure.key);
    return mayBeOne ? entryOf(figure.key) : nullptr;
}

template <class Visit>
void SensitiveValues::forEachIn(std::string_view text, Names::Parts& before, Visit visit) const
{
    if (!m_hasWords)
        return;
    const Words words(text);
    if (hasNames()) {
        for (const quint64 key : m_names.find(words, before)) {
            if (entryOf(key) && visit(key))
                return;
        }
    }
    for (size_t first = 0; first < words.size(); ++first) {
        quint64 key = words.firstKey(first);
        if (!m_starts.mayHold(key))
            continue;
        for (size_t next = first + 1;; key = words.extend(key, next++)) {
            const Entry* entry = m_entries.find(key);
            if (!entry)
                break;
            if (entry->rows > 0 && visit(key))
                return;
            if (next == words.size())
                break;
        }
    }
}

template <class Visit>
std::optional<Figure> SensitiveValues::forEachInCell(std::string_view cell, Names::Parts& before,
                                                     Visit visit) const
{
    const auto figure = Figure::read(cell);
    if (figure && entryOf(*figure))
        visit(figure->key);
    if (!figure || figure->digits == 0)
        forEachIn(cell, before, visit);
    return figure;
}

Result<SensitiveValues> SensitiveValues::gather(const std::vector<InputGuard>& guards,
                                                const std::vector<Source>& inputs, const QStringList& allowed)
{
    SensitiveValues values;
    if (!guards.empty())
        TRY(prepare(values, guards, inputs));
    if (values.isEmpty())
        return values;
    Names::Parts before;
    values.forget(kEverydayWords, before);
    for (const QString& text : allowed)
        values.forget(text.toStdString(), before);
    TRY(values.forgetWhatSourcesHold(inputs));
    return values;
}

Result<> SensitiveValues::read(const Recipe& guards, const std::vector<Source>& inputs)
{
    QMap<QString, Source> tables;
    for (const InputGuard& guard : guards) {
        const Source& original
            = inputs.at(std::ranges::find(inputs, guard.original(), &Source::name) - inputs.begin());
        const Source table = TRY(tableOf(original, guard.spec()));
        TRY(addTable(guard, tables[guard.input] = table));
    }
    if (isEmpty())
        return {};

    siftStarts();
    m_names.sift();

    // What the task may freely use is no secret, even where it happens to contain one.
    for (const InputGuard& guard : guards) {
        const GuardedTable guarded = TRY(classifyColumns(guard, tables[guard.input]));
        if (std::ranges::count(guarded.kinds, Treatment::Kept) == 0)
            continue;
        Names::Parts row;
        TRY(forEachGuardedRow(tables[guard.input], guarded, [&](const Record& record) {
            row.beginRow();
            for (size_t column = 0; column < record.size(); ++column) {
                if (guarded.kindOf(column) == Treatment::Kept)
                    forget(record[column], row);
            }
        }));
    }
    return {};
}

void SensitiveValues::pack(Packer& packer)
{
    packer(m_entries, m_starts, m_origins, m_numberCounts, m_fewestDigits, m_hasWords, m_names,
           m_numberColumns);
}

void SensitiveValues::siftStarts()
{
    const auto isStart = [](const auto& entry) { return entry.value.isStart; };
    m_starts = KeySieve(std::ranges::count_if(m_entries.entries(), isStart));
    for (const auto& entry : m_entries.entries()) {
        if (isStart(entry))
            m_starts.add(entry.key);
    }
}

/// A value that a site already had is no leak. One that the task gave it, and heard back, still is.
Result<> SensitiveValues::forgetWhatSourcesHold(const std::vector<Source>& inputs)
{
    std::vector<quint64> sent;
    Names::Parts before;
    for (const Source& input : inputs) {
        if (input.name == provenance::kSent)
            TRY(forEachPieceSent(input, [&](std::string_view piece) {
                forEachInCell(piece, before, [&](quint64 key) {
                    sent.push_back(key);
                    return false;
                });
            }));
    }
    for (const quint64 key : sent)
        m_entries.find(key)->wasSent = true;
    for (const Source& input : inputs) {
        // One that cannot be read excuses nothing more.
        if (input.name == provenance::kHeard)
            std::ignore = forEachPieceHeard(input, [&](std::string_view piece) { forget(piece, before); });
    }
    return {};
}

Result<> SensitiveValues::addTable(const InputGuard& guard, const Source& table)
{
    const GuardedTable guarded = TRY(classifyColumns(guard, table));
    if (std::ranges::count(guarded.kinds, Treatment::Kept) == std::ssize(guarded.kinds))
        return {};

    const auto removed = static_cast<quint16>(m_origins.size());
    m_origins.append("a column that was removed from the input " + guard.input);
    std::vector<quint16> origins(guarded.kinds.size(), removed);
    for (size_t column = 0; column < origins.size(); ++column) {
        if (guarded.kinds[column] != Treatment::Confidential)
            continue;
        origins[column] = static_cast<quint16>(m_origins.size());
        m_origins.append(QString("the confidential column %1.%2")
                             .arg(guard.input, guarded.names[static_cast<qsizetype>(column)]));
    }

    const auto addFrom = [&](size_t column, std::string_view value) {
        add(value, column < origins.size() ? origins[column] : removed,
            guarded.kindOf(column) == Treatment::Confidential);
    };
    // First names and last ones are each too short or too common to tell of anyone, but not together.
    auto name = columnsOfOneName(guarded.layout.header.texts());
    if (name && guarded.kindOf(name->second) == Treatment::Kept)
        name.reset();

    qint64 rows = 0;
    TRY(forEachGuardedRow(table, guarded, [&](const Record& record) {
        ++rows;
        for (size_t column = 0; column < record.size(); ++column) {
            if (guarded.kindOf(column) != Treatment::Kept)
                addFrom(column, record[column]);
        }
        if (name && !record[name->first].empty() && !record[name->second].empty())
            addFrom(name->second, std::string(record[name->first]).append(" ").append(record[name->second]));
        if (m_additions.size() >= kAdditionsPerBatch)
            enterAdditions();
    }));
    enterAdditions();

    // A word that a tenth of the rows share is a category, and identifies nothing.
    for (auto& [key, entry] : m_entries.entries()) {
        if (entry.isCommonIfFrequent && entry.origin >= removed
            && entry.rows >= std::max<qint64>(3, rows / 10))
            entry.rows = 0;
    }
    return {};
}

void SensitiveValues::add(std::string_view value, quint16 origin, bool isConfidential)
{
    const Threshold& least = isConfidential ? kConfidentialThreshold : kRemovedThreshold;
    if (const auto figure = Figure::read(value)) {
        const bool identifies
            = figure->digits == 0
                  ? isConfidential // A date.
                  : figure->digits >= least.digits && figure->significantDigits >= least.significantDigits;
        if (identifies)
            m_additions.push_back({figure->key,
                                   {.rows = 1, .origin = origin, .isStart = true},
                                   figure->digits,
                                   figure->significantDigits});
        if (isConfidential && figure->value > 0)
            m_numberColumns.add(origin, figure->value);
        return;
    }

    const Words words(value);
    if (words.characters() < least.characters)
        return;
    m_additions.push_back({words.firstKey(0), {.isStart = true}});
    for (size_t word = 1; word < std::min(words.size(), kMaxWordsPerValue); ++word)
        m_additions.push_back({words.extend(m_additions.back().key, word)});
    m_hasWords = true;
    m_names.add(trimmed(value), words, m_additions.back().key);
    Entry& whole = m_additions.back().entry;
    whole.rows = 1;
    whole.origin = origin;
    whole.isCommonIfFrequent = words.size() <= (isConfidential ? 1 : 3)
                               && std::ranges::none_of(value, [](char c) { return kDigitBytes.has(c); });

    // An identifier such as 123-45-6789 may come out without its hyphens.
    if (static constexpr ByteSet kIdentifierBytes("-", "09"); kIdentifierBytes.hasAllOf(value)) {
        std::string digits(value);
        std::erase(digits, '-');
        add(digits, origin, isConfidential);
    }
}

void SensitiveValues::enterAdditions()
{
    for (const Addition& addition : m_additions)
        m_entries.lookAhead(addition.key);
    for (const auto& [key, added, digits, significantDigits] : m_additions) {
        const auto [entry, isNew] = m_entries.add(key, added);
        if (isNew && digits > 0) {
            m_numberCounts.resize(size_t{kMostCounted} * kMostCounted);
            ++m_numberCounts[placeOfCount(digits, 0)];
            ++m_numberCounts[placeOfCount(digits, significantDigits)];
            m_fewestDigits = std::min<size_t>(m_fewestDigits, digits);
        }
        if (isNew)
            continue;

        if (entry.rows == 0) {
            entry.origin = added.origin;
            entry.isCommonIfFrequent = added.isCommonIfFrequent;
        }
        entry.rows += added.rows;
        entry.isStart = entry.isStart || added.isStart;
    }
    m_additions.clear();
}

void SensitiveValues::forget(std::string_view harmless, Names::Parts& before)
{
    QVarLengthArray<quint64> keys;
    const auto figure = forEachInCell(harmless, before, [&](quint64 key) {
        keys.append(key);
        return false;
    });
    for (const quint64 key : keys) {
        if (Entry& entry = *m_entries.find(key); !entry.wasSent)
            entry.rows = 0;
    }
    if (figure) {
        m_numberColumns.addFree(figure->value);
    } else if (TextTraits::of(harmless).digits >= m_fewestDigits) {
        for (NumbersInText numbers(harmless, m_fewestDigits); const auto number = numbers.next();) {
            if (const Entry* entry = entryOf(number->figure); entry && !entry->wasSent)
                m_entries.find(number->figure.key)->isFreeAmongWords = true;
        }
    }
}

const QString* SensitiveValues::findWords(std::string_view text, Names::Parts& before) const
{
    const Entry* found = nullptr;
    forEachIn(text, before, [&](quint64 key) {
        found = entryOf(key);
        return true;
    });
    return originOf(found);
}

const QString* SensitiveValues::findName(std::string_view text, Names::Parts& before) const
{
    for (const quint64 key : m_names.find(Words(text), before)) {
        if (const Entry* entry = entryOf(key))
            return originOf(entry);
    }
    return nullptr;
}

const QString* SensitiveValues::findFigure(const Figure& figure) const
{
    return originOf(entryOf(figure));
}

const QString* SensitiveValues::findAmongWords(const Figure& figure) const
{
    const Entry* entry = entryOf(figure);
    return entry && !entry->isFreeAmongWords ? originOf(entry) : nullptr;
}

const QString* SensitiveValues::findRounded(const std::vector<double>& series)
{
    const auto origin = m_numberColumns.originOf(series);
    return origin ? &m_origins.at(*origin) : nullptr;
}

double SensitiveValues::chanceOfNumber(int digits) const
{
    return static_cast<double>(numbersOf(digits, 0)) / (9 * std::pow(10.0, digits - 1));
}

double SensitiveValues::chanceOfNumber(int digits, int significantDigits) const
{
    // Neither the first digit nor the last is a zero.
    return static_cast<double>(numbersOf(digits, significantDigits))
           / (81 * std::pow(10.0, significantDigits - 2));
}

} // namespace countersign
