#include "findings/Standing.h"

#include "base/Json.h"

namespace countersign {

namespace {

std::optional<double> amountIn(const QJsonValue& json)
{
    return json.isDouble() ? std::optional(json.toDouble()) : std::nullopt;
}

} // namespace

QJsonObject RowStanding::toJson() const
{
    return {{"concern", nameOf(concern)},
            {"verdict", verdict ? QJsonValue(nameOf(*verdict)) : QJsonValue()},
            {"at_stake", stake ? QJsonValue(*stake) : QJsonValue()}};
}

RowStanding RowStanding::fromJson(const QJsonObject& json)
{
    RowStanding standing{.concern = fromName<Concern>(json["concern"].toString()).value_or(Concern::Unproven),
                         .stake = amountIn(json["at_stake"])};
    if (const auto verdict = fromName<RowVerdict>(json["verdict"].toString()))
        standing.verdict = verdict;
    return standing;
}

QJsonObject Stakes::toJson() const
{
    return {{"to_decide", toDecide},
            {"need_person", needPerson},
            {"proven_changes", provenChanges},
            {"changes", changes},
            {"total", total ? QJsonValue(*total) : QJsonValue()},
            {"has_quantity", hasQuantity},
            {"currency", currency},
            {"period", nameOf(period)},
            {"key_columns", toJsonArray(keyColumns)},
            {"description_column", descriptionColumn},
            {"our_column", ourColumn}};
}

Stakes Stakes::fromJson(const QJsonObject& json, qint64 width)
{
    constexpr size_t kMaxKeyColumns = 8;
    constexpr qsizetype kMaxCurrencyChars = 4;
    const auto count = [&](const QString& field) -> qint64 { return std::max(json[field].toInt(), 0); };
    const auto isColumn = [=](qint64 column) { return column >= 0 && column < width; };
    const auto column = [&](const QString& field) {
        const qint64 given = json[field].toInt(-1);
        return isColumn(given) ? given : -1;
    };
    std::vector<qint64> keys = fromJsonArray<qint64>(json["key_columns"]);
    std::erase_if(keys, std::not_fn(isColumn));
    keys.resize(std::min(keys.size(), kMaxKeyColumns));
    return {count("to_decide"),
            count("need_person"),
            count("proven_changes"),
            count("changes"),
            amountIn(json["total"]),
            json["has_quantity"].toBool(),
            json["currency"].toString().left(kMaxCurrencyChars),
            fromName<Period>(json["period"].toString()).value_or(Period::Unstated),
            keys,
            column("description_column"),
            column("our_column")};
}

} // namespace countersign
