#pragma once

#include "findings/Rules.h"
#include "inspect/Source.h"

#include <QHash>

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

    bool isEmpty() const { return m_entries.isEmpty(); }
    /// Text matches as whole words, in any case and whatever stands between them. Numbers and dates match
    /// only as the whole of `cell`.
    /// The answer is where the value came from, as in "the confidential column staff.account".
    std::optional<QString> find(std::string_view cell) const;
    /// The odds that a number with this many digits, picked at random, is one of these.
    double chanceOfNumber(int digits) const;

    /// How many digits `cell` has, if it is a number.
    static int digitsOf(std::string_view cell);

private:
    struct Entry {
        quint32 rows = 0; ///< With none, this is only the start of longer values.
        quint16 origin = 0;
        bool isCommonIfFrequent = false;
        bool wasSent = false;
    };

    Result<> addTable(const InputGuard& guard, const Source& table);
    void add(std::string_view value, quint16 origin, bool isConfidential);
    Result<> forgetWhatSourcesHold(const std::vector<Source>& inputs);
    void forget(std::string_view harmless);
    /// Calls `visit` with the key of each value in `cell`, until it returns true.
    template <class Visit>
    void forEachIn(std::string_view cell, Visit visit) const;

    QHash<quint64, Entry> m_entries;
    QStringList m_origins;
    QHash<int, qint64> m_numbersByDigits;
};

} // namespace countersign
