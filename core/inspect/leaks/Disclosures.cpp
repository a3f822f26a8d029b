#include "inspect/leaks/Disclosures.h"

#include "base/Units.h"
#include "inspect/leaks/Subtraction.h"

#include <cmath>

namespace countersign {
namespace {

/// Whether a figure has too many digits for one of `rivals` such figures to match by chance.
bool isBeyondChance(const ShownNumber& number, qint64 rivals)
{
    constexpr double kOddsAgainst = 200;
    return std::pow(10.0, number.digits) >= kOddsAgainst * static_cast<double>(std::max<qint64>(rivals, 1));
}

/// Whether its labels give each figure a group of its own, so that those left out only describe the group.
bool tellsRowsApart(const SeriesFit& fit, SummaryTable& table, const FigureSeries& series)
{
    std::set<const RowGroup*> met;
    return std::ranges::all_of(series.figures, [&](const SummaryFigure& figure) {
        const auto groups = table.groupsOf(series, figure, fit.labels);
        return groups.empty() || met.insert(groups.back()).second;
    });
}

/// Among so many quantiles, one will be near a short figure, unless its heading says which is meant.
bool isAsCaptioned(const SeriesFit& fit, const FigureCaption& caption, const ShownNumber& number)
{
    return !caption.isUnprovable && caption.allows(fit.statistic, fit.column)
           && (fit.statistic.kind != Statistic::Kind::Quantile || !caption.kinds.empty()
               || number.digits >= 3);
}

} // namespace

Disclosures::Disclosures(const InputGuard& guard, GroupedInput& input, FindingList& findings)
    : m_guard(guard)
    , m_input(input)
    , m_findings(findings)
{
}

QString Disclosures::nameOf(size_t column) const
{
    return QString("the confidential column %1.%2").arg(m_guard.input, m_input.columns()[column].name);
}

std::vector<Disclosures::Verdict> Disclosures::judge(SummaryTable& table, const FigureSeries& series,
                                                     const Locate& locate)
{
    const SummaryTable::LabelSet allLabels = table.labelSets().front();
    auto fit = SeriesFit::find(series, table, m_input);
    // With no label to tie a figure to the input, only its caption can.
    if (fit && !table.isLabelled()
        && (!series.caption.allows(fit->statistic, fit->column)
            || (series.caption.kinds.empty() && fit->column)))
        fit.reset();
    const bool isWhollyLabelled = fit && (fit->labels == allLabels || tellsRowsApart(*fit, table, series));
    const qint64 small = std::ranges::count_if(series.figures, [&](const SummaryFigure& figure) {
        return std::ranges::any_of(table.groupsOf(series, figure, allLabels),
                                   [&](const RowGroup* group) { return isSmall(group->rows.size()); });
    });

    std::vector<Verdict> verdicts;
    for (const SummaryFigure& figure : series.figures) {
        const ShownNumber& number = figure.number;
        const Place place = [&] { return locate(figure); };
        const auto [group, isExact]
            = fit ? fit->match(series, number, table.groupsOf(series, figure, fit->labels), m_input)
                  : SeriesFit::Match();
        Verdict& verdict = verdicts.emplace_back();
        if (group && fit->isConfidential(m_input)) {
            if ((series.caption.saysCount() || series.isRowIndex) && couldBeCount(number, *group))
                continue;
            // A median beside the name of the one who earns it is that person's pay.
            verdict.isStatistic
                = admit(fit->statistic, *group, *fit->column, place) && isExact
                  && !isValueOfFew(number, table.groupsOf(series, figure, allLabels), *fit->column)
                  && hidesItsRows(*fit, *group, number);
        } else if (isExact) {
            verdict.isStatistic = true;
        } else if (table.isLabelled()) {
            for (const SummaryTable::LabelSet labels : table.labelSets()) {
                const auto isAbout = [&](RowGroup* each) {
                    return recogniseStray(number, *each, std::ssize(series.figures), small, place);
                };
                if (isBeyondChance(number, small)
                    && std::ranges::any_of(table.groupsOf(series, figure, labels), isAbout))
                    break;
            }
        }
        if (!isExact && !series.isAmongWords)
            verdict.isStatistic
                = isMedianOfMost(number, table.groupsOf(series, figure, allLabels), series, fit);
        verdict.isFitted = group != nullptr;
        verdict.isStatistic = verdict.isStatistic && !series.isAmongWords;
        verdict.isProven = isExact && isWhollyLabelled && !series.isAmongWords
                           && isAsCaptioned(*fit, series.caption, number)
                           && table.isPlainlyLabelled(figure, fit->labels, fit->statistic.kind);
    }
    return verdicts;
}

bool Disclosures::admit(const Statistic& statistic, RowGroup& group, size_t column, const Place& place)
{
    const size_t rows = m_input.valuesOf(group, column).sorted.size();
    if (isSmall(rows)) {
        m_findings.add("leak.small_group", [&] {
            return place().saying(QString("This figure rests on fewer than %1 of %2. Leave the group out, or "
                                          "merge it with others.")
                                      .arg(counted(m_guard.minGroup, "row"), nameOf(column)));
        });
        return false;
    }
    if (rows > 0 && statistic.isExtreme()) {
        m_findings.add("leak.confidential", [&] {
            return place().saying(
                QString("This is a group's %1, which is one row's value from %2.")
                    .arg(statistic.kind == Statistic::Kind::Minimum ? "minimum" : "maximum", nameOf(column)));
        });
        return false;
    }
    if (KnownSums& sums = m_sums[column]; statistic.isAdditive() && sums.met.insert(&group).second) {
        sums.groups.push_back(&group);
        sums.places.push_back(m_findings.placed(place()));
    }
    return true;
}

bool Disclosures::hidesItsRows(const SeriesFit& fit, RowGroup& group, const ShownNumber& number)
{
    const GroupValues& values = m_input.valuesOf(group, *fit.column);
    if (m_input.columns()[*fit.column].holdsIdentifiers)
        return false;
    if (fit.statistic.isAdditive()) // One bonus among zeros is its own sum.
        return values.nonZero >= m_guard.minGroup;
    if (!std::ranges::binary_search(values.sorted, number.value))
        return true;
    if (fit.statistic.kind == Statistic::Kind::Quantile
        && (number.value == values.sorted.front() || number.value == values.sorted.back()))
        return false;
    // Quartiles are always allowed. Enough quantiles would list the whole group.
    std::set<double>& shown = m_valuesShown[{&group, *fit.column}];
    shown.insert(number.value);
    return shown.size() <= std::max<size_t>(3, values.sorted.size() / 3);
}

bool Disclosures::isMedianOfMost(const ShownNumber& number, const std::vector<RowGroup*>& groups,
                                 const FigureSeries& series, const std::optional<SeriesFit>& fit)
{
    const Statistic median{Statistic::Kind::Median};
    const bool fitsMedian = fit && fit->statistic.kind == median.kind;
    if (groups.empty() || (!fitsMedian && series.caption.kinds != std::set{median.kind}))
        return false;
    for (size_t column = 0; column < m_input.columns().size(); ++column) {
        const GroupedInput::Column& source = m_input.columns()[column];
        if (!source.isConfidential || source.numbers.empty() || source.holdsIdentifiers
            || !(fitsMedian ? fit->column == column : series.caption.allows(median, column)))
            continue;
        const std::span<const double> values = m_input.valuesOf(*groups.back(), column).sorted;
        const auto equal = std::ranges::equal_range(values, number.value);
        const auto below = equal.begin() - values.begin();
        const auto above = values.end() - equal.end();
        // The most rows whose median it could be.
        const qint64 rows = 2 * std::min(below, above) + std::ssize(equal);
        if (!equal.empty() && below > 0 && above > 0 && rows >= m_guard.minGroup
            && 2 * rows > std::ssize(values))
            return m_looseMedians.try_emplace({groups.back(), column}, number.value).first->second
                   == number.value;
    }
    return false;
}

bool Disclosures::isValueOfFew(const ShownNumber& number, const std::vector<RowGroup*>& groups,
                               size_t column) const
{
    return std::ranges::any_of(groups, [&](RowGroup* group) {
        const std::span<const double> values = m_input.valuesOf(*group, column).sorted;
        return isSmall(values.size()) && std::ranges::binary_search(values, number.value);
    });
}

bool Disclosures::recogniseStray(const ShownNumber& number, RowGroup& group, qint64 rivals,
                                 qint64 smallRivals, const Place& place)
{
    using enum Statistic::Kind;
    constexpr double kThousand = 1000;
    const auto couldShow = [&](double exact) {
        return number.couldShow(exact) || (number.digits >= 3 && number.couldShow(exact / kThousand));
    };
    for (size_t column = 0; column < m_input.columns().size() && !couldBeCount(number, group); ++column) {
        if (!m_input.columns()[column].isConfidential || m_input.columns()[column].numbers.empty())
            continue;
        const GroupValues& values = m_input.valuesOf(group, column);
        const bool isFew = isSmall(values.sorted.size());
        if (!isBeyondChance(number, isFew ? smallRivals : rivals))
            continue;
        for (const Statistic::Kind kind : {Sum, Mean, Median, Minimum, Maximum}) {
            const Statistic statistic{kind};
            const double exact = statistic.of(values);
            // Honest figures of other kinds lie near a large group's ends, so those take a digit more.
            const bool isIt
                = isFew ? couldShow(exact) || std::ranges::any_of(values.sorted, couldShow)
                        : number.shows(exact, number.step) && (!statistic.isExtreme() || number.digits >= 4);
            if (isIt) {
                admit(statistic, group, column, place);
                return true;
            }
        }
    }
    return false;
}

void Disclosures::finish()
{
    for (const auto& known : m_sums) {
        const size_t column = known.first;
        const KnownSums& sums = known.second;
        const std::span<const double> numbers = m_input.columns()[column].numbers;
        std::vector<std::vector<quint32>> groups;
        for (const RowGroup* group : sums.groups)
            std::ranges::copy_if(group->rows, std::back_inserter(groups.emplace_back()),
                                 [&](quint32 row) { return !std::isnan(numbers[row]); });
        const auto open = groupsOpenToSubtraction(groups, m_input.rowCount(), m_guard.minGroup);
        if (!open) {
            m_findings.addOfWholeFile("uninspected.limit", "Its groups overlap in too many ways to tell what "
                                                           "can be had by subtraction.");
            continue;
        }
        for (const size_t group : *open)
            m_findings.add("leak.small_group", [&] {
                return sums.places[group].saying(
                    QString(
                        "With other figures of this file, this one gives by subtraction a figure that rests "
                        "on fewer than %1 of %2. Leave it out, or total only the groups that are shown.")
                        .arg(counted(m_guard.minGroup, "row"), nameOf(column)));
            });
    }
}

} // namespace countersign
