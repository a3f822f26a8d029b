#pragma once

#include <QStringList>

#include <vector>

namespace countersign {

/// A position in each of two sequences. One of them is -1 where an item was removed or added.
struct Pairing {
    qsizetype before = -1;
    qsizetype after = -1;

    bool isKept() const { return before >= 0 && after >= 0; }
};

/// Every item of both, in order, with equal ones paired. Between long sequences that have no unique item in
/// common, it may pair fewer than it could.
std::vector<Pairing> alignSequences(const std::vector<qsizetype>& before,
                                    const std::vector<qsizetype>& after);
std::vector<Pairing> alignLines(const QStringList& before, const QStringList& after);

/// The lines that differ, each as "-12: old" or "+12: new" with its line number.
QStringList changedLines(const QString& before, const QString& after);

struct MergedText {
    QString text;
    qsizetype clashes = 0; ///< Places that both changed. Each holds both versions, between marker lines.
};

/// Joins two people's changes to one text.
MergedText mergeTexts(const QString& base, const QString& mine, const QString& theirs);

} // namespace countersign
