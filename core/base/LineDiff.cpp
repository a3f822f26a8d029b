#include "base/LineDiff.h"

#include <vector>

namespace countersign {

QStringList changedLines(const QString& before, const QString& after)
{
    constexpr qsizetype kMaxComparisons = 16'000'000; // Beyond this, every line is shown as changed.
    const QStringList from = before.split('\n');
    const QStringList to = after.split('\n');
    const bool compares = from.size() * to.size() <= kMaxComparisons;

    // The length of the longest common subsequence of each pair of tails.
    std::vector<int> lengths(compares ? (from.size() + 1) * (to.size() + 1) : 0);
    const auto common = [&](qsizetype i, qsizetype j) -> int& { return lengths[i * (to.size() + 1) + j]; };
    for (qsizetype i = from.size() - 1; compares && i >= 0; --i) {
        for (qsizetype j = to.size() - 1; j >= 0; --j)
            common(i, j)
                = from[i] == to[j] ? common(i + 1, j + 1) + 1 : std::max(common(i + 1, j), common(i, j + 1));
    }

    QStringList changes;
    for (qsizetype i = 0, j = 0; i < from.size() || j < to.size();) {
        if (i < from.size() && j < to.size() && from[i] == to[j]) {
            ++i;
            ++j;
        } else if (j == to.size()
                   || (i < from.size() && (!compares || common(i + 1, j) >= common(i, j + 1)))) {
            changes.append(QString("-%1: %2").arg(QString::number(i + 1), from[i]));
            ++i;
        } else {
            changes.append(QString("+%1: %2").arg(QString::number(j + 1), to[j]));
            ++j;
        }
    }
    return changes;
}

} // namespace countersign
