#include "wording/StandingWords.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "base/Units.h"

#include <QLocale>

#include <cmath>

namespace countersign {

namespace {

QString nameOfVerdict(RowVerdict verdict)
{
    const std::array words{Tr::tr("Proven"),
                           Tr::tr("No value given"),
                           Tr::tr("No source"),
                           Tr::tr("Not in the source"),
                           Tr::tr("Page was down"),
                           Tr::tr("No such field"),
                           Tr::tr("No amount there"),
                           Tr::tr("Source is unclear"),
                           Tr::tr("Rounded"),
                           Tr::tr("Other currency"),
                           Tr::tr("Typed by the task"),
                           Tr::tr("Status is wrong"),
                           Tr::tr("Source disagrees"),
                           Tr::tr("Input disagrees")};
    static_assert(std::tuple_size_v<decltype(words)> == namesOf(RowVerdict()).size());
    return words.at(static_cast<size_t>(verdict));
}

QString wordsOfPeriod(Stakes::Period period)
{
    return std::array{QString(), Tr::tr("a week"), Tr::tr("a month"), Tr::tr("a year")}.at(
        static_cast<size_t>(period));
}

} // namespace

QString nameOfStanding(const RowStanding& standing)
{
    const RowVerdict verdict = standing.verdict.value_or(RowVerdict::NoValue);
    switch (standing.concern) {
    case Concern::OnlyOurs:
        return verdict == RowVerdict::SourceFailed ? nameOfVerdict(verdict) : Tr::tr("Not in their list");
    case Concern::OnlyTheirs:
        return Tr::tr("Not in our list");
    case Concern::Duplicate:
        return Tr::tr("Listed again");
    case Concern::Unresolved:
        return verdict == RowVerdict::Proven || verdict == RowVerdict::NoValue
                       || verdict == RowVerdict::NoSource
                   ? Tr::tr("Unresolved")
                   : nameOfVerdict(verdict);
    default:
        return standing.verdict ? nameOfVerdict(verdict) : Tr::tr("Not proven");
    }
}

QString signOfCurrency(const QString& currency)
{
    return currency == "EUR" ? "€" : currency == "GBP" ? "£" : visible(currency);
}

QString describeAmount(double amount, const QString& currency)
{
    constexpr double kHalfCent = 0.005;
    const double size = std::abs(amount);
    const bool isWhole = size >= 1000 || std::abs(size - std::round(size)) < kHalfCent;
    const int decimals = size > 0 && size < kHalfCent ? 4 : isWhole ? 0 : 2;
    const QString sign = signOfCurrency(currency);
    return (amount == 0  ? ""
            : amount > 0 ? "+"
                         : "−")
           + sign + (sign.size() > 2 ? " " : "") + QLocale(QLocale::English).toString(size, 'f', decimals);
}

QString headingOfStakes(const Stakes& stakes)
{
    const QString sign = signOfCurrency(stakes.currency);
    if (stakes.period != Stakes::Period::Unstated)
        return (sign.isEmpty() ? Tr::tr("At stake") : sign) + ' ' + wordsOfPeriod(stakes.period);
    return ((stakes.hasQuantity ? Tr::tr("At stake") : Tr::tr("Difference")) + ' ' + sign).trimmed();
}

QString describeStake(const Stakes& stakes)
{
    if (!stakes.total || stakes.changes == 0)
        return {};
    return (describeAmount(*stakes.total, stakes.currency) + ' ' + wordsOfPeriod(stakes.period)).trimmed();
}

QString describeChangesAtStake(const Stakes& stakes)
{
    return (stakes.hasQuantity ? Tr::tr("over %1") : Tr::tr("per unit, over %1"))
        .arg(counted(stakes.changes, "change"));
}

} // namespace countersign
