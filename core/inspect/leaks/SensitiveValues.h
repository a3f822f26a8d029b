#pragma once

#include "findings/Rules.h"
#include "inspect/Source.h"
#include "inspect/leaks/KeySieve.h"

#include <QStringList>

#include <boost/unordered/unordered_flat_map.hpp>

#include <string_view>
#include <vector>

namespace countersign {

/// The values of a task's inputs that must not come out: those of confidential columns and of removed ones.
/// Looking for them takes one pass over a text, however many they are.
class SensitiveValues {
public:
    struct Match {
        /// Where the value came from, as in "the confidential column staff.account". Null if there is none.
        const QString* origin = nullptr;
        int digits = 0; ///< Of the cell, if it is a number, whether or not it matched.
    };

    /// `allowed` is text that the policy itself puts in the artifact, such as headings.
    static Result<SensitiveValues> gather(const std::vector<InputGuard>& guards,
                                          const std::vector<Source>& inputs, const QStringList& allowed);

    bool isEmpty() const { return m_entries.empty(); }
    /// Text matches as whole words, in any case and whatever stands between them. Numbers and dates match
    /// only as the whole of `cell`.
    Match find(std::string_view cell) const;
    /// The odds that a number with this many digits, picked at random, is one of these.
    double chanceOfNumber(int digits) const;

private:
    struct Entry {
        quint32 rows = 0; ///< With none, this is only the start of longer values.
        quint16 origin = 0;
        bool isStart : 1 = false; ///< A figure, or the first word of a value.
        bool isCommonIfFrequent : 1 = false;
        bool wasSent : 1 = false;
    };

    /// One row's share of an entry.
    struct Addition {
        quint64 key = 0;
        Entry entry;
        int digits = 0; ///< If it is a number.
    };

    Result<> addTable(const InputGuard& guard, const Source& table);
    void add(std::string_view value, quint16 origin, bool isConfidential);
    /// In batches, so that the waits for memory overlap.
    void enterAdditions();
    void siftStarts();
    Result<> forgetWhatSourcesHold(const std::vector<Source>& inputs);
    void forget(std::string_view harmless);
    /// Calls `visit` with the key of each value in `cell`, until it returns true. Returns the cell's digits.
    template <class Visit>
    int forEachIn(std::string_view cell, Visit visit) const;

    boost::unordered_flat_map<quint64, Entry> m_entries;
    std::vector<Addition> m_additions;
    KeySieve m_starts; ///< Most words are ruled out here, without a wait for memory.
    QStringList m_origins;
    boost::unordered_flat_map<int, qint64> m_numbersByDigits;
};

} // namespace countersign
