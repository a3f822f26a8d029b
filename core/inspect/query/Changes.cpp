#include "inspect/query/Changes.h"

#include "base/Text.h"
#include "diff/LineDiff.h"
#include "inspect/Utf8.h"
#include "inspect/table/BothCores.h"
#include "inspect/table/Decimal.h"
#include "inspect/table/KeyIndex.h"

#include <QHash>

#include <algorithm>
#include <numeric>

namespace countersign {

namespace {

using Columns = std::vector<size_t>;

/// 1.5 and 1.50 are one value. A code's leading zeros are not a way of writing a number.
bool isSameNumber(std::string_view one, std::string_view other)
{
    const auto numberIn = [](std::string_view text) {
        const bool isCode = text.size() > 1 && text[0] == '0' && text[1] != '.';
        return isCode || text.find_first_of("eE") != std::string_view::npos ? std::nullopt
                                                                            : Decimal::parse(text);
    };
    const auto first = numberIn(trimmed(one));
    const auto second = first ? numberIn(trimmed(other)) : std::nullopt;
    return second && first->trimmed().units == second->trimmed().units
           && first->trimmed().scale == second->trimmed().scale;
}

class Changes final : public Grid {
public:
    Changes(std::unique_ptr<HeldTable> before, std::unique_ptr<HeldTable> after)
        : m_before(std::move(before))
        , m_after(std::move(after))
    {
        m_summary.haveTitlesChanged = m_before->titles() != m_after->titles();
        // Columns of one name, blank ones too, are paired in their order.
        QStringList earlier = m_before->summary().columns;
        QHash<QString, QList<size_t>> places;
        for (qsizetype column = 0; column < earlier.size(); ++column)
            places[headerKey(earlier[column])].append(column);
        m_summary.columns = m_after->summary().columns;
        for (const QString& name : std::as_const(m_summary.columns)) {
            QList<size_t>& same = places[headerKey(name)];
            m_earlierColumns.push_back(same.isEmpty() ? kNoColumn : same.takeFirst());
            if (m_earlierColumns.back() == kNoColumn)
                m_summary.addedColumns.append(name);
        }
        for (qsizetype column = 0; column < earlier.size(); ++column) {
            if (places[headerKey(earlier[column])].contains(column))
                m_summary.removedColumns.append(earlier[column]);
        }
    }

    void pairByKey(const QStringList& key)
    {
        Columns shared;
        for (size_t column = 0; column < width(); ++column) {
            if (m_earlierColumns[column] != kNoColumn)
                shared.push_back(column);
        }
        Columns keys;
        for (const QString& name : key) {
            if (const auto column = columnNamed(name); column && m_earlierColumns[*column] != kNoColumn)
                keys.push_back(*column);
        }
        if (keys.empty() || std::ssize(keys) < key.size())
            keys.assign(shared.begin(), shared.begin() + (shared.empty() ? 0 : 1));
        for (const size_t column : keys)
            m_summary.key.append(m_summary.columns[static_cast<qsizetype>(column)]);

        std::vector<qsizetype> partners(m_after->rowCount(), -1);
        std::vector<bool> isTaken(m_before->rowCount());
        if (!shared.empty() && !pairWhere(keys, partners, isTaken)) {
            // Among rows with one key, the equal ones are paired first, and then those that are most alike.
            std::ranges::fill(partners, -1);
            isTaken.assign(isTaken.size(), false);
            pairWhere(shared, partners, isTaken);
            pairMostAlike(keys, shared, partners, isTaken);
            pairWhere(keys, partners, isTaken);
        }

        std::vector<RowMark> marks(partners.size(), RowMark::None);
        inHalves(marks.size(), [&](size_t begin, size_t end) {
            for (RowNumber row = begin; row < end; ++row) {
                const Pairing pair{partners[row], row};
                if (!pair.isKept())
                    marks[row] = RowMark::Added;
                else if (std::ranges::any_of(shared, [&](size_t column) { return differs(pair, column); }))
                    marks[row] = RowMark::Changed;
            }
        });
        for (RowNumber row = 0; row < m_after->rowCount(); ++row) {
            if (marks[row] != RowMark::None)
                add({partners[row], row}, marks[row]);
        }
        for (RowNumber row = 0; row < m_before->rowCount(); ++row) {
            if (!isTaken[row])
                add({row, -1}, RowMark::Removed);
        }
    }

    void pairByLine()
    {
        constexpr qsizetype kLinesAround = 2;
        std::unordered_map<std::string_view, qsizetype> known;
        const auto numbered = [&](const HeldTable& text) {
            std::vector<qsizetype> numbers(text.rowCount());
            for (RowNumber row = 0; row < text.rowCount(); ++row)
                numbers[row] = known.emplace(text.cell(row, 0), std::ssize(known)).first->second;
            return numbers;
        };
        const std::vector<qsizetype> earlier = numbered(*m_before);
        const std::vector<Pairing> pairs = alignSequences(earlier, numbered(*m_after));
        for (qsizetype at = 0; at < std::ssize(pairs); ++at) {
            const auto first = pairs.begin() + std::max<qsizetype>(at - kLinesAround, 0);
            const auto last = pairs.begin() + std::min<qsizetype>(at + kLinesAround + 1, std::ssize(pairs));
            if (!std::all_of(first, last, std::mem_fn(&Pairing::isKept)))
                add(pairs[at], pairs[at].isKept()    ? RowMark::None
                               : pairs[at].after < 0 ? RowMark::Removed
                                                     : RowMark::Added);
        }
    }

    RowMark mark(RowNumber row) const override { return m_marks[row]; }

    std::string_view cell(RowNumber row, size_t column) const override
    {
        return m_pairs[row].after < 0 ? earlierCell(m_pairs[row], column)
                                      : m_after->cell(m_pairs[row].after, column);
    }

    RowNote note(RowNumber row) const override
    {
        const Pairing& pair = m_pairs[row];
        if (pair.after < 0)
            return {m_before->note(pair.before).number};
        RowNote note = m_after->note(pair.after);
        for (size_t column = 0; pair.isKept() && column < width(); ++column) {
            if (m_earlierColumns[column] != kNoColumn && differs(pair, column))
                note.before[static_cast<int>(column)] = toQString(earlierCell(pair, column));
        }
        return note;
    }

private:
    static constexpr size_t kNoColumn = kMaxColumns * 2;

    std::string_view earlierCell(const Pairing& pair, size_t column) const
    {
        return m_before->cell(pair.before, m_earlierColumns[column]);
    }
    bool differs(const Pairing& pair, size_t column) const
    {
        const std::string_view before = earlierCell(pair, column);
        const std::string_view after = m_after->cell(pair.after, column);
        return before != after && !isSameNumber(before, after);
    }

    void add(Pairing pair, RowMark mark)
    {
        m_pairs.push_back(pair);
        m_marks.push_back(mark);
        ++m_summary.rowCount;
        if (mark != RowMark::None)
            ++m_summary.marked[mark];
    }

    KeyIndex earlierIndexBy(const Columns& columns) const
    {
        Columns earlier;
        for (const size_t column : columns)
            earlier.push_back(m_earlierColumns[column]);
        return {{&m_before->rows(), earlier}, Matching::Exact};
    }

    /// Of what is left with one key, pairs the rows that differ in the fewest columns. Each looks at only a
    /// few.
    void pairMostAlike(const Columns& keys, const Columns& shared, std::vector<qsizetype>& partners,
                       std::vector<bool>& isTaken) const
    {
        constexpr int kMostLookedAt = 16;
        const KeyIndex index = earlierIndexBy(keys);
        const std::vector<RowNumber> firsts = index.findAll({&m_after->rows(), keys});
        std::vector<std::tuple<qsizetype, RowNumber, RowNumber>> candidates;
        for (RowNumber row = 0; row < m_after->rowCount(); ++row) {
            RowNumber other = partners[row] < 0 ? firsts[row] : kNoRow;
            for (int looked = 0; other != kNoRow && looked < kMostLookedAt;
                 other = index.next(other), ++looked) {
                const auto differsIn = [&](size_t column) { return differs({other, row}, column); };
                if (!isTaken[other])
                    candidates.emplace_back(std::ranges::count_if(shared, differsIn), row, other);
            }
        }
        std::ranges::sort(candidates);
        for (const auto& [differences, row, other] : candidates) {
            if (partners[row] < 0 && !isTaken[other]) {
                partners[row] = other;
                isTaken[other] = true;
            }
        }
    }

    /// Pairs what is left of both, where they agree in these columns of the later table. False if any row had
    /// a choice of partners, or a rival.
    bool pairWhere(const Columns& columns, std::vector<qsizetype>& partners, std::vector<bool>& isTaken) const
    {
        const KeyIndex index = earlierIndexBy(columns);
        const std::vector<RowNumber> firsts = index.findAll({&m_after->rows(), columns});
        std::vector<RowNumber> untaken(
            m_before->rowCount()); // For the first row of each key, where to go on.
        std::iota(untaken.begin(), untaken.end(), 0);
        bool isOneToOne = !index.hasRepeats();
        for (RowNumber row = 0; row < m_after->rowCount(); ++row) {
            if (partners[row] >= 0 || firsts[row] == kNoRow)
                continue;
            RowNumber& partner = untaken[firsts[row]];
            while (partner != kNoRow && isTaken[partner])
                partner = index.next(partner);
            if (partner != kNoRow) {
                partners[row] = partner;
                isTaken[partner] = true;
            } else {
                isOneToOne = false;
            }
        }
        return isOneToOne;
    }

    std::unique_ptr<HeldTable> m_before;
    std::unique_ptr<HeldTable> m_after;
    Columns m_earlierColumns; ///< For each column of the later table.
    std::vector<Pairing> m_pairs;
    std::vector<RowMark> m_marks;
};

} // namespace

std::unique_ptr<Grid> changesByKey(std::unique_ptr<HeldTable> before, std::unique_ptr<HeldTable> after,
                                   const QStringList& key)
{
    auto changes = std::make_unique<Changes>(std::move(before), std::move(after));
    changes->pairByKey(key);
    return changes;
}

std::unique_ptr<Grid> changesByLine(std::unique_ptr<HeldTable> before, std::unique_ptr<HeldTable> after)
{
    auto changes = std::make_unique<Changes>(std::move(before), std::move(after));
    changes->pairByLine();
    return changes;
}

} // namespace countersign
