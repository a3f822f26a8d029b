#include "findings/Rules.h"

#include "base/Json.h"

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

QJsonObject ContentRule::toJson() const
{
    return {{"type", type},
            {"max_size", maxSize},
            {"key", toJsonArray(key)},
            {"columns", toJsonArray(columns)},
            {"guards", toJsonArray(guards)}};
}

ContentRule ContentRule::fromJson(const QJsonObject& json)
{
    return {json["type"].toString(), json["max_size"].toInteger(), stringsOf(json["key"]),
            fromJsonArray<ColumnRule>(json["columns"]), fromJsonArray<InputGuard>(json["guards"])};
}

QJsonObject InputGuard::toJson() const
{
    return {{"input", input}, {"columns", toJsonArray(columns)}, {"confidential", toJsonArray(confidential)}};
}

InputGuard InputGuard::fromJson(const QJsonObject& json)
{
    return {json["input"].toString(), fromJsonArray<WantedColumn>(json["columns"]),
            stringsOf(json["confidential"])};
}

QJsonObject WantedColumn::toJson() const
{
    return {{"name", name}, {"aliases", toJsonArray(aliases)}};
}

WantedColumn WantedColumn::fromJson(const QJsonObject& json)
{
    return {json["name"].toString(), stringsOf(json["aliases"])};
}

} // namespace countersign
