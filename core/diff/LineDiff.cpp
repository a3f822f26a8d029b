#include "diff/LineDiff.h"

#include <QHash>

#include <algorithm>
#include <span>

namespace countersign {

namespace {

constexpr qsizetype kMaxComparisons = 1'000'000;

/// The parts of the two sequences that are still to be aligned.
struct Stretch {
    qsizetype before = 0;
    qsizetype beforeEnd = 0;
    qsizetype after = 0;
    qsizetype afterEnd = 0;
};

/// The longest run of `pairs`, which are in order of `before`, that is in order of `after` too.
std::vector<Pairing> longestRisingRun(const std::vector<Pairing>& pairs)
{
    std::vector<qsizetype> tails;
    std::vector<qsizetype> previous;
    for (const Pairing& pair : pairs) {
        const auto place
            = std::ranges::lower_bound(tails, pair.after, {}, [&](qsizetype i) { return pairs[i].after; });
        previous.push_back(place == tails.begin() ? -1 : *(place - 1));
        (place == tails.end() ? tails.emplace_back() : *place) = std::ssize(previous) - 1;
    }
    std::vector<Pairing> run;
    for (qsizetype i = tails.empty() ? -1 : tails.back(); i >= 0; i = previous[i])
        run.push_back(pairs[i]);
    std::ranges::reverse(run);
    return run;
}

class Aligner {
public:
    Aligner(std::span<const qsizetype> before, std::span<const qsizetype> after)
        : m_before(before)
        , m_after(after)
    {
    }

    /// A long stretch is cut at the items that each side has once, as in patience diff, up to `cuts` deep.
    void align(Stretch s, int cuts)
    {
        while (s.before < s.beforeEnd && s.after < s.afterEnd && m_before[s.before] == m_after[s.after])
            pairings.push_back({s.before++, s.after++});
        const qsizetype end = s.beforeEnd;
        while (s.before < s.beforeEnd && s.after < s.afterEnd
               && m_before[s.beforeEnd - 1] == m_after[s.afterEnd - 1]) {
            --s.beforeEnd;
            --s.afterEnd;
        }
        const bool isShort = (s.beforeEnd - s.before) * (s.afterEnd - s.after) <= kMaxComparisons;
        const std::vector<Pairing> anchors = isShort || cuts == 0 ? std::vector<Pairing>() : uniquePairs(s);
        for (const Pairing& anchor : anchors) {
            align({s.before, anchor.before, s.after, anchor.after}, cuts - 1);
            pairings.push_back(anchor);
            s.before = anchor.before + 1;
            s.after = anchor.after + 1;
        }
        if (!anchors.empty())
            align(s, cuts - 1);
        else
            alignExactly(s, isShort);
        while (s.beforeEnd < end)
            pairings.push_back({s.beforeEnd++, s.afterEnd++});
    }

    std::vector<Pairing> pairings;

private:
    std::vector<Pairing> uniquePairs(const Stretch& s) const
    {
        constexpr qsizetype kRepeated = -2;
        QHash<qsizetype, Pairing> places;
        const auto note = [](qsizetype& place, qsizetype i) { place = place == -1 ? i : kRepeated; };
        for (qsizetype i = s.before; i < s.beforeEnd; ++i)
            note(places[m_before[i]].before, i);
        for (qsizetype j = s.after; j < s.afterEnd; ++j)
            note(places[m_after[j]].after, j);
        std::vector<Pairing> pairs;
        for (qsizetype i = s.before; i < s.beforeEnd; ++i) {
            if (const Pairing pair = places.value(m_before[i]); pair.isKept())
                pairs.push_back(pair);
        }
        return longestRisingRun(pairs);
    }

    void alignExactly(const Stretch& s, bool compares)
    {
        // The length of the longest common subsequence of each pair of tails.
        const qsizetype width = s.afterEnd - s.after + 1;
        std::vector<int> lengths(compares ? (s.beforeEnd - s.before + 1) * width : 0);
        const auto common
            = [&](qsizetype i, qsizetype j) -> int& { return lengths[(i - s.before) * width + j - s.after]; };
        for (qsizetype i = s.beforeEnd - 1; compares && i >= s.before; --i) {
            for (qsizetype j = s.afterEnd - 1; j >= s.after; --j)
                common(i, j) = m_before[i] == m_after[j] ? common(i + 1, j + 1) + 1
                                                         : std::max(common(i + 1, j), common(i, j + 1));
        }
        for (qsizetype i = s.before, j = s.after; i < s.beforeEnd || j < s.afterEnd;) {
            if (i < s.beforeEnd && j < s.afterEnd && m_before[i] == m_after[j])
                pairings.push_back({i++, j++});
            else if (j == s.afterEnd
                     || (i < s.beforeEnd && (!compares || common(i + 1, j) >= common(i, j + 1))))
                pairings.push_back({i++, -1});
            else
                pairings.push_back({-1, j++});
        }
    }

    std::span<const qsizetype> m_before;
    std::span<const qsizetype> m_after;
};

/// Where each line of `base` is in `edited`, or -1. One more, for the end.
std::vector<qsizetype> placesIn(const QStringList& base, const QStringList& edited)
{
    std::vector<qsizetype> places;
    for (const Pairing& pair : alignLines(base, edited)) {
        if (pair.before >= 0)
            places.push_back(pair.after);
    }
    places.push_back(edited.size());
    return places;
}

} // namespace

std::vector<Pairing> alignSequences(const std::vector<qsizetype>& before, const std::vector<qsizetype>& after)
{
    Aligner aligner(before, after);
    aligner.align({0, std::ssize(before), 0, std::ssize(after)}, 3);
    return std::move(aligner.pairings);
}

std::vector<Pairing> alignLines(const QStringList& before, const QStringList& after)
{
    QHash<QString, qsizetype> known;
    const auto numbered = [&](const QStringList& lines) {
        std::vector<qsizetype> numbers;
        for (const QString& line : lines)
            numbers.push_back(*known.insert(line, known.value(line, known.size())));
        return numbers;
    };
    const std::vector<qsizetype> first = numbered(before);
    return alignSequences(first, numbered(after));
}

QStringList changedLines(const QString& before, const QString& after)
{
    const QStringList from = before.split('\n');
    const QStringList to = after.split('\n');
    QStringList changes;
    for (const Pairing& pair : alignLines(from, to)) {
        if (pair.after < 0)
            changes.append(QString("-%1: %2").arg(QString::number(pair.before + 1), from[pair.before]));
        else if (pair.before < 0)
            changes.append(QString("+%1: %2").arg(QString::number(pair.after + 1), to[pair.after]));
    }
    return changes;
}

MergedText mergeTexts(const QString& base, const QString& mine, const QString& theirs)
{
    const std::array texts{base.split('\n'), mine.split('\n'), theirs.split('\n')};
    const std::vector<qsizetype> inMine = placesIn(texts[0], texts[1]);
    const std::vector<qsizetype> inTheirs = placesIn(texts[0], texts[2]);
    QStringList lines;
    qsizetype clashes = 0;
    std::array<qsizetype, 3> from{};
    // Between two lines that both have kept, at most one of them may have changed anything.
    for (qsizetype line = 0; line <= texts[0].size(); ++line) {
        if (inMine[line] < 0 || inTheirs[line] < 0)
            continue;
        const QStringList was = texts[0].mid(from[0], line - from[0]);
        const QStringList ours = texts[1].mid(from[1], inMine[line] - from[1]);
        const QStringList others = texts[2].mid(from[2], inTheirs[line] - from[2]);
        if (ours == was || others == was || ours == others) {
            lines += ours == was ? others : ours;
        } else {
            lines << "<<<<<<< yours" << ours << "=======" << others << ">>>>>>> theirs";
            ++clashes;
        }
        lines += texts[0].mid(line, 1);
        from = {line + 1, inMine[line] + 1, inTheirs[line] + 1};
    }
    return {lines.join('\n'), clashes};
}

} // namespace countersign
