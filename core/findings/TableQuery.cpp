#include "findings/TableQuery.h"

#include "base/Json.h"
#include "base/Text.h"
#include "base/Tr.h"

#include <QRegularExpression>

#include <algorithm>

namespace countersign {

namespace {

constexpr qsizetype kMaxConditions = 20;
constexpr qsizetype kMaxWordChars = 2000;

QString unquoted(const QString& text)
{
    return text.startsWith('"') ? text.mid(1, text.size() - (text.size() > 1 && text.endsWith('"') ? 2 : 1))
                                : text;
}

} // namespace

std::vector<Condition> Condition::parseAll(const QString& filter, const QStringList& columns)
{
    static const QRegularExpression term(
        R"re((?:("[^"]*"|[^\s":=!<>]+)\s*(==|!=|<=|>=|[:=<>])\s*)?("[^"]*"?|\S+))re");
    std::vector<Condition> conditions;
    for (const auto& match : term.globalMatch(filter)) {
        const QString name = headerKey(unquoted(match.captured(1)));
        const auto column = std::ranges::find(columns, name, headerKey);
        if (!name.isEmpty() && column != columns.end())
            conditions.push_back({column - columns.begin(),
                                  fromName<Test>(match.captured(2)).value_or(Test::Contains),
                                  unquoted(match.captured(3))});
        else if (const QString word = unquoted(match.captured()); !word.isEmpty())
            conditions.push_back({.text = word});
    }
    return conditions;
}

QJsonObject Condition::toJson() const
{
    return {{"column", column}, {"test", nameOf(test)}, {"text", text}};
}

Condition Condition::fromJson(const QJsonObject& json)
{
    return {std::max(json["column"].toInt(-1), -1),
            fromName<Test>(json["test"].toString()).value_or(Test::Contains), json["text"].toString()};
}

QJsonObject TableQuery::toJson() const
{
    return {{"conditions", toJsonArray(conditions)},
            {"mark", nameOf(mark)},
            {"sort", sortColumn},
            {"descending", isDescending},
            {"scope", nameOf(scope)}};
}

TableQuery TableQuery::fromJson(const QJsonObject& json)
{
    return {fromJsonArray<Condition>(json["conditions"]),
            fromName<RowMark>(json["mark"].toString()).value_or(RowMark::None),
            std::max(json["sort"].toInt(-1), -1), json["descending"].toBool(),
            fromName<RowScope>(json["scope"].toString()).value_or(RowScope::All)};
}

Result<> QueryRequest::check() const
{
    const auto isLong = [](const Condition& each) { return each.text.size() > kMaxWordChars; };
    if (std::ssize(query.conditions) > kMaxConditions || find.size() > kMaxWordChars
        || std::ranges::any_of(query.conditions, isLong))
        return fail(ErrorCode::Usage, Tr::tr("A filter can have %L1 terms at most, of %L2 characters each.")
                                          .arg(kMaxConditions)
                                          .arg(kMaxWordChars));
    static const QRegularExpression unsure(R"(\A[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?%?\z)");
    for (const Condition& each : query.conditions) {
        if (each.test >= Condition::Test::AtMost && each.text.contains(unsure))
            return fail(ErrorCode::Usage,
                        Tr::tr("Write %1 with no comma, since that could mark thousands or decimals.")
                            .arg(each.text));
    }
    return {};
}

QJsonObject QueryRequest::toJson() const
{
    QJsonObject json = page.toJson();
    json["query"] = query.toJson();
    json["against"] = against;
    json["find"] = find;
    json["backwards"] = findsBackwards;
    return json;
}

QueryRequest QueryRequest::fromJson(const QJsonObject& json)
{
    PageRequest page = PageRequest::fromJson(json);
    page.table = std::max<qint64>(json["table"].toInt(), kTextTable);
    return {page, TableQuery::fromJson(json["query"].toObject()), json["against"].toString(),
            json["find"].toString(), json["backwards"].toBool()};
}

QJsonObject TableSummary::toJson() const
{
    QJsonObject counts;
    for (const auto& [mark, count] : marked)
        counts[nameOf(mark)] = count;
    QJsonObject json{{"row_count", rowCount},
                     {"columns", toJsonArray(columns)},
                     {"marked", counts},
                     {"statuses", toJsonArray(statuses)},
                     {"spread", toJsonArray(spread)},
                     {"status_column", statusColumn},
                     {"their_column", theirColumn},
                     {"tolerance", tolerance},
                     {"key", toJsonArray(key)},
                     {"added_columns", toJsonArray(addedColumns)},
                     {"removed_columns", toJsonArray(removedColumns)},
                     {"titles_changed", haveTitlesChanged}};
    if (stakes)
        json["stakes"] = stakes->toJson();
    return json;
}

TableSummary TableSummary::fromJson(const QJsonObject& json)
{
    TableSummary summary{.rowCount = std::max(json["row_count"].toInt(), 0),
                         .columns = stringsOf(json["columns"]).mid(0, std::numeric_limits<qint16>::max()),
                         .statuses = fromJsonArray<StatusCount>(json["statuses"]),
                         .spread = fromJsonArray<qint64>(json["spread"]),
                         .tolerance = json["tolerance"].toString(),
                         .key = stringsOf(json["key"]),
                         .addedColumns = stringsOf(json["added_columns"]),
                         .removedColumns = stringsOf(json["removed_columns"]),
                         .haveTitlesChanged = json["titles_changed"].toBool()};
    const auto column = [&](const QString& field) {
        return std::max<qint64>(std::min<qint64>(json[field].toInt(-1), summary.columns.size() - 3), -1);
    };
    summary.statusColumn = column("status_column");
    summary.theirColumn = column("their_column");
    if (json.contains("stakes"))
        summary.stakes = Stakes::fromJson(json["stakes"].toObject(), summary.columns.size());
    summary.statuses.resize(std::min(summary.statuses.size(), kMaxStatuses));
    summary.spread.resize(summary.hasDiscrepancies() ? kSpreadEdges.size() + 1 : 0);
    for (const QString& name : allNames<RowMark>()) {
        if (const qint64 count = json["marked"][name].toInteger(); count > 0)
            summary.marked[fromName<RowMark>(name).value_or(RowMark::None)] = count;
    }
    return summary;
}

QJsonObject QueryResult::toJson() const
{
    QJsonObject json = page.toJson();
    json["count"] = count;
    json["summary"] = summary.toJson();
    json["found_row"] = foundRow;
    json["found_column"] = foundColumn;
    return json;
}

QueryResult QueryResult::fromJson(const QJsonObject& json)
{
    return {Page::fromJson(json), std::max(json["count"].toInt(), 0),
            TableSummary::fromJson(json["summary"].toObject()), json["found_row"].toInt(-1),
            json["found_column"].toInt(-1)};
}

} // namespace countersign
