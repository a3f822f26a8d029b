#include "inspect/query/Agenda.h"

#include "inspect/Utf8.h"
#include "inspect/query/KeyedSort.h"
#include "inspect/table/Amount.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace countersign {

namespace {

/// "Packs_a_Year" is "packs a year".
QString wordsOfHeading(const QString& heading)
{
    static const QRegularExpression gap("[^\\pL]+");
    return heading.toLower().replace(gap, " ").trimmed();
}

std::optional<size_t> columnHeaded(const HeldTable& table, const QRegularExpression& words)
{
    const QStringList& columns = table.summary().columns;
    const auto found = std::ranges::find_if(
        columns, [&](const QString& each) { return wordsOfHeading(each).contains(words); });
    return found == columns.end() ? std::nullopt : std::optional<size_t>(found - columns.begin());
}

/// How many are bought. A pack's size, a minimum order or a stock count is not that.
std::optional<size_t> quantityColumnOf(const HeldTable& table)
{
    static const QRegularExpression heading(
        R"(\A(?:(?:annual|yearly|monthly|weekly) (?:quantity|qty|units|packs|volume|usage))"
        R"(|(?:quantity|qty|units|packs|volume|usage) (?:a |per )?(?:year|month|week)|quantity|qty)\z)");
    return columnHeaded(table, heading);
}

Stakes::Period periodOf(const QString& heading)
{
    using enum Stakes::Period;
    static const QRegularExpression period(
        R"((?:\A(annual|yearly|monthly|weekly)\b|\b(?:a|per) (year|month|week)\z))");
    const QRegularExpressionMatch found = period.match(wordsOfHeading(heading));
    const QString word = found.captured(found.lastCapturedIndex());
    return word.isEmpty() ? Unstated : word.startsWith('w') ? Week : word.startsWith('m') ? Month : Year;
}

/// Rows that are in doubt are as pressing as each other, whatever the reason.
Concern tierOf(Concern concern)
{
    return concern == Concern::Unresolved || concern == Concern::Duplicate ? Concern::Unproven : concern;
}

} // namespace

Agenda::Agenda(const HeldTable& table, const Standings& standings, const QueryPlan& plan)
    : m_standings(standings)
    , m_atStake(table.rowCount(), std::nan(""))
{
    for (RowNumber row = 0; row < table.rowCount(); ++row) {
        if (!isIn(RowScope::ToDecide, row))
            continue;
        m_rows.push_back(row);
        m_stakes.needPerson += isIn(RowScope::NeedPerson, row) ? 1 : 0;
        m_stakes.provenChanges += isIn(RowScope::ProvenChanges, row) ? 1 : 0;
    }
    m_stakes.toDecide = std::ssize(m_rows);

    const auto ours = table.columnNamed(orEmpty(plan.compare).ours);
    const auto theirs = table.columnNamed(orEmpty(plan.compare).theirs);
    for (const QString& name : plan.key) {
        if (const auto column = table.columnNamed(name))
            m_stakes.keyColumns.push_back(static_cast<qint64>(*column));
    }
    if (m_stakes.keyColumns.empty() && ours != 0U && theirs != 0U)
        m_stakes.keyColumns.push_back(0);
    static const std::array descriptions{QRegularExpression(R"(\b(?:description|name|title)\z)"),
                                         QRegularExpression(R"(\A(?:explanation|notes?|comment)\z)")};
    for (const QRegularExpression& heading : descriptions) {
        const auto column = columnHeaded(table, heading);
        if (column && m_stakes.descriptionColumn < 0
            && std::ranges::count(m_stakes.keyColumns, static_cast<qint64>(*column)) == 0)
            m_stakes.descriptionColumn = static_cast<qint64>(*column);
    }
    if (ours && theirs)
        weigh(table, *ours, *theirs, plan);

    // An amount that nobody knows could be the largest.
    std::vector<Keyed> order;
    order.reserve(m_rows.size());
    for (const RowNumber row : m_rows)
        order.push_back(
            {~keyOfNumber(std::isnan(m_atStake[row]) ? HUGE_VAL : std::abs(m_atStake[row])), row});
    sortKeyed(order);
    for (Keyed& each : order)
        each.key = ~static_cast<quint64>(tierOf(standings.concern(each.row)));
    sortKeyed(order);
    std::ranges::transform(order, m_rows.begin(), &Keyed::row);
}

void Agenda::weigh(const HeldTable& table, size_t ourColumn, size_t theirColumn, const QueryPlan& plan)
{
    const QStringList& columns = table.summary().columns;
    const auto quantity = quantityColumnOf(table);
    // A comparison works this out before it rounds their value to our pack. Anyone else's is only a claim.
    const auto workedOut = plan.quantityName.isEmpty() ? std::nullopt : table.columnNamed("at_stake");
    const std::vector<double> ours = table.numbers(ourColumn);
    const std::vector<double> theirs = table.numbers(theirColumn);
    const auto factor = workedOut ? workedOut : quantity;
    const std::vector<double> factors = factor ? table.numbers(*factor) : std::vector<double>();
    m_stakes.ourColumn = static_cast<qint64>(ourColumn);
    m_stakes.hasQuantity = factor.has_value();
    if (quantity)
        m_stakes.period
            = periodOf(workedOut ? plan.quantityName : columns.at(static_cast<qsizetype>(*quantity)));

    Currency currency = Currency::of(plan.currency.toStdString());
    bool isMixed = false;
    const auto meet = [&](Currency other) {
        isMixed = isMixed || currency.differsFrom(other);
        currency = currency.narrowedBy(other);
    };
    for (const size_t column : {ourColumn, theirColumn})
        meet(Currency::within(columns.at(static_cast<qsizetype>(column)).toStdString()));
    const auto currencyColumn = table.columnNamed("currency");
    AmountColumn ourAmounts(table.rows(), ourColumn, {.isTyped = true});
    AmountColumn theirAmounts(table.rows(), theirColumn, {.isTyped = true});

    double total = 0;
    for (const RowNumber row : m_rows) {
        const Concern concern = m_standings.concern(row);
        const double change = m_standings.isMatch(row) ? 0 : theirs[row] - ours[row];
        const double stake = !factor || change == 0 ? change
                             : workedOut            ? factors[row]
                                                    : change * factors[row];
        // The values of these are not known to be of one kind.
        if (concern == Concern::Unresolved || concern == Concern::Duplicate
            || m_standings.verdict(row) == RowVerdict::OtherCurrency || !std::isfinite(stake))
            continue;
        m_atStake[row] = stake;
        if (change == 0 || concern == Concern::Contradicted)
            continue;
        total += stake;
        ++m_stakes.changes;
        meet(ourAmounts.at(row).currency);
        meet(theirAmounts.at(row).currency);
        if (currencyColumn)
            meet(Currency::of(trimmed(table.cell(row, *currencyColumn))));
    }
    if (!isMixed && std::isfinite(total)) {
        m_stakes.total = total;
        m_stakes.currency = currency.isStated() ? toQString(currency.text()) : QString();
    }
}

bool Agenda::isIn(RowScope scope, RowNumber row) const
{
    const Concern concern = m_standings.concern(row);
    if (scope == RowScope::ProvenChanges)
        return concern == Concern::Changed && m_standings.verdict(row) == RowVerdict::Proven;
    return scope == RowScope::NeedPerson ? needsPerson(concern) : concern != Concern::None;
}

std::vector<RowNumber> Agenda::rowsIn(RowScope scope) const
{
    std::vector<RowNumber> rows = m_rows;
    std::erase_if(rows, [&](RowNumber row) { return !isIn(scope, row); });
    return rows;
}

RowStanding Agenda::standingOf(RowNumber row) const
{
    return {m_standings.concern(row), m_standings.verdict(row),
            std::isnan(m_atStake[row]) ? std::nullopt : std::optional(m_atStake[row])};
}

} // namespace countersign
