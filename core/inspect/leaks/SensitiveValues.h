#pragma once

#include "findings/Rules.h"
#include "inspect/Source.h"
#include "inspect/leaks/Names.h"
#include "inspect/leaks/NumberColumns.h"
#include "inspect/prepared/Prepared.h"

#include <QStringList>

#include <limits>
#include <string_view>
#include <vector>

namespace countersign {

/// The values of a task's inputs that must not come out: those of confidential columns and of removed ones.
/// Looking for them takes one pass over a text, however many they are.
class SensitiveValues {
public:
    /// `allowed` is text that the policy itself puts in the artifact, such as headings.
    static Result<SensitiveValues> gather(const std::vector<InputGuard>& guards,
                                          const std::vector<Source>& inputs, const QStringList& allowed);

    // The part of that which depends only on the inputs.
    using Recipe = std::vector<InputGuard>;
    static constexpr const char* kKind = "values";
    Result<> read(const Recipe& guards, const std::vector<Source>& inputs);
    void pack(Packer& packer);

    bool isEmpty() const { return m_entries.empty() && m_numberColumns.isEmpty(); }
    bool hasNames() const { return !m_names.isEmpty(); }
    bool hasNumberColumns() const { return !m_numberColumns.isEmpty(); }
    bool hasNumbers() const { return hasNumberColumns() || !m_numberCounts.empty(); }
    bool hasNumbersOf(int digits) const { return numbersOf(digits, 0) > 0; }
    /// Of the shortest number.
    size_t fewestDigits() const { return m_fewestDigits; }

    // Each of these says where a value came from, as in "the confidential column staff.account", or is null.

    /// Whole words, in any case and whatever stands between them, or a name.
    const QString* findWords(std::string_view text, Names::Parts& before) const;
    /// A name in any order, which may have begun in the pieces before.
    const QString* findName(std::string_view text, Names::Parts& before) const;
    const QString* findFigure(const Figure& figure) const;
    const QString* findAmongWords(const Figure& figure) const;
    const QString* findRounded(const std::vector<double>& series);

    /// The odds that a number with this many digits, picked at random, is one of these.
    double chanceOfNumber(int digits) const;
    /// The same, among those that end in as many zeros.
    double chanceOfNumber(int digits, int significantDigits) const;

private:
    struct Entry {
        quint32 rows = 0; ///< With none, this is only the start of longer values.
        quint16 origin = 0;
        bool isStart : 1 = false; ///< A figure, or the first word of a value.
        bool isCommonIfFrequent : 1 = false;
        bool wasSent : 1 = false;
        bool isFreeAmongWords : 1 = false; ///< Harmless text has this number in it.
    };

    /// One row's share of an entry.
    struct Addition {
        quint64 key = 0;
        Entry entry;
        int digits = 0; ///< If it is a number.
        int significantDigits = 0;
    };

    Result<> addTable(const InputGuard& guard, const Source& table);
    void add(std::string_view value, quint16 origin, bool isConfidential);
    /// In batches, so that the waits for memory overlap.
    void enterAdditions();
    void siftStarts();
    Result<> forgetWhatSourcesHold(const std::vector<Source>& inputs);
    void forget(std::string_view harmless, Names::Parts& before);
    /// Calls `visit` with the key of each value in `text`, until it returns true.
    template <class Visit>
    void forEachIn(std::string_view text, Names::Parts& before, Visit visit) const;
    /// The same, for a cell, which may be a figure.
    template <class Visit>
    std::optional<Figure> forEachInCell(std::string_view cell, Names::Parts& before, Visit visit) const;
    /// Null unless it is a value.
    const Entry* entryOf(quint64 key) const;
    const Entry* entryOf(const Figure& figure) const;
    const QString* originOf(const Entry* entry) const
    {
        return entry ? &m_origins.at(entry->origin) : nullptr;
    }
    /// With no significant digits, all of that length.
    qint64 numbersOf(int digits, int significantDigits) const
    {
        return m_numberCounts.empty() ? 0 : m_numberCounts[placeOfCount(digits, significantDigits)];
    }
    static size_t placeOfCount(int digits, int significantDigits)
    {
        return std::min(digits, kMostCounted - 1) * kMostCounted
               + std::min(significantDigits, kMostCounted - 1);
    }

    static constexpr int kMostCounted = 32;

    KeyTable<Entry> m_entries;
    std::vector<Addition> m_additions;
    KeySieve m_starts; ///< Most words are ruled out here, without a wait for memory.
    QStringList m_origins;
    std::vector<qint64> m_numberCounts;
    size_t m_fewestDigits = std::numeric_limits<size_t>::max();
    bool m_hasWords = false;
    Names m_names;
    NumberColumns m_numberColumns;
};

} // namespace countersign
