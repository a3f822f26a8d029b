#include "findings/Rules.h"

#include "base/Json.h"

#include <QRegularExpression>

namespace countersign {

QJsonObject ColumnRule::toJson() const
{
    return {{"name", name},         {"type", nameOf(type)},
            {"required", required}, {"one_of", toJsonArray(oneOf)},
            {"pattern", pattern},   {"from", from}};
}

ColumnRule ColumnRule::fromJson(const QJsonObject& json)
{
    return {
        json["name"].toString(),    fromName<ValueType>(json["type"].toString()).value_or(ValueType::Text),
        json["required"].toBool(),  stringsOf(json["one_of"]),
        json["pattern"].toString(), json["from"].toString()};
}

std::vector<WantedColumn> ContentRule::wantedColumns() const
{
    std::vector<WantedColumn> wanted;
    wanted.reserve(columns.size());
    for (const ColumnRule& column : columns)
        wanted.push_back({column.name, {}});
    return wanted;
}

QJsonObject ContentRule::toJson() const
{
    return {{"type", type},
            {"max_size", maxSize},
            {"key", toJsonArray(key)},
            {"columns", toJsonArray(columns)},
            {"guards", toJsonArray(guards)},
            {"status_column", statusColumn}};
}

ContentRule ContentRule::fromJson(const QJsonObject& json)
{
    return {json["type"].toString(),
            json["max_size"].toInteger(),
            stringsOf(json["key"]),
            fromJsonArray<ColumnRule>(json["columns"]),
            fromJsonArray<InputGuard>(json["guards"]),
            json["status_column"].toString()};
}

QJsonObject InputGuard::toJson() const
{
    return {{"input", input},
            {"columns", toJsonArray(columns)},
            {"confidential", toJsonArray(confidential)},
            {"sheet", sheet}};
}

InputGuard InputGuard::fromJson(const QJsonObject& json)
{
    return {json["input"].toString(), fromJsonArray<WantedColumn>(json["columns"]),
            stringsOf(json["confidential"]), json["sheet"].toString()};
}

QJsonObject WantedColumn::toJson() const
{
    return {{"name", name}, {"aliases", toJsonArray(aliases)}};
}

WantedColumn WantedColumn::fromJson(const QJsonObject& json)
{
    return {json["name"].toString(), stringsOf(json["aliases"])};
}

Findings ContentRule::dropSourcesBeyond(const QStringList& inputs)
{
    Findings notes;
    for (ColumnRule& column : columns) {
        if (column.from.isEmpty() || inputs.contains(column.fromInput()))
            continue;
        notes.push_back(
            {"schema.source", Severity::Info, kWholeFile,
             QString("\"%1\" was not held to %2. %3")
                 .arg(column.name, column.from,
                      column.citesSources() ? "Only a task has those." : "That input was not given.")});
        column.from.clear();
    }
    return notes;
}

bool ComparedColumns::isTolerance(const QString& text)
{
    static const QRegularExpression amount(R"(\A(\d{1,12}([.,]\d{1,12})? ?%?)?\z)");
    return amount.match(text).hasMatch();
}

QJsonObject ComparedColumns::toJson() const
{
    return {{"ours", ours}, {"theirs", theirs}, {"status", status}, {"tolerance", tolerance}};
}

ComparedColumns ComparedColumns::fromJson(const QJsonObject& json)
{
    return {json["ours"].toString(), json["theirs"].toString(), json["status"].toString(),
            json["tolerance"].toString()};
}

} // namespace countersign
