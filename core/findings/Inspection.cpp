#include "findings/Inspection.h"

#include "base/Json.h"

#include <QRegularExpression>

#include <algorithm>
#include <limits>

namespace countersign {

QJsonObject Table::toJson() const
{
    return {{"name", name},
            {"hidden", false},
            {"is_text", isText},
            {"above_header", toJsonArray(aboveHeader)},
            {"columns", toJsonArray(columns)},
            {"width", width},
            {"row_count", rowCount}};
}

Table Table::fromJson(const QJsonObject& json)
{
    constexpr qint64 kMaxWidth = std::numeric_limits<qint16>::max();
    return {json["name"].toString(),
            json["is_text"].toBool(),
            fromJsonArray<QStringList>(json["above_header"]),
            stringsOf(json["columns"]),
            std::clamp<qint64>(json["width"].toInteger(), 0, kMaxWidth),
            std::max<qint64>(json["row_count"].toInteger(), 0)};
}

QJsonObject Inspection::toJson() const
{
    return {{"media_type", mediaType},       {"saved_as", savedAs},
            {"checks", toJsonArray(checks)}, {"findings", toJsonArray(findings)},
            {"tables", toJsonArray(tables)}, {"index", index}};
}

Inspection Inspection::fromJson(const QJsonObject& json)
{
    static const QRegularExpression mediaTypeForm(R"(\A[\w.+-]{1,40}/[\w.+-]{1,100}\z)");
    Inspection inspection;
    if (const QString type = json["media_type"].toString(); mediaTypeForm.match(type).hasMatch())
        inspection.mediaType = type;
    inspection.savedAs = json["saved_as"].toString();
    inspection.checks = stringsOf(json["checks"]);
    inspection.findings = fromJsonArray<Finding>(json["findings"]);
    inspection.tables = fromJsonArray<Table>(json["tables"]);
    inspection.index = json["index"].toObject();
    return inspection;
}

} // namespace countersign
