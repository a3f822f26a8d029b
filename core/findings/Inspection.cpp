#include "findings/Inspection.h"

#include "base/Json.h"

#include <QRegularExpression>

#include <algorithm>
#include <limits>

namespace countersign {

QJsonObject Table::toJson() const
{
    return {{"name", name},
            {"hidden", isHidden},
            {"hidden_columns", toJsonArray(hiddenColumns)},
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
            json["hidden"].toBool(),
            fromJsonArray<QStringList>(json["above_header"]),
            stringsOf(json["columns"]),
            std::clamp<qint64>(json["width"].toInteger(), 0, kMaxWidth),
            std::max<qint64>(json["row_count"].toInteger(), 0),
            fromJsonArray<qint64>(json["hidden_columns"])};
}

PageRequest PageRequest::fromJson(const QJsonObject& json)
{
    constexpr qint64 kMaxRows = 10'000;
    const auto count = [&](const QString& field) { return std::max<qint64>(json[field].toInteger(), 0); };
    return {count("first"), std::min(count("count"), kMaxRows), count("table")};
}

QJsonObject RowNote::toJson() const
{
    QJsonObject remarks;
    for (auto cell = cells.begin(); cell != cells.end(); ++cell)
        remarks[QString::number(cell.key())] = *cell;
    return {{"number", number},
            {"hidden", isHidden},
            {"cells", remarks},
            {"unseen", toJsonArray(std::vector(unseen.begin(), unseen.end()))}};
}

RowNote RowNote::fromJson(const QJsonObject& json)
{
    RowNote note{json["number"].toInteger(), json["hidden"].toBool()};
    const QJsonObject remarks = json["cells"].toObject();
    for (const QString& column : remarks.keys())
        note.cells[column.toInt()] = remarks[column].toString();
    for (const QJsonValue column : json["unseen"].toArray())
        note.unseen.append(column.toInt());
    return note;
}

Result<Page> Page::collect(PageRequest request, const std::function<Result<Page>(const PageRequest&)>& fetch)
{
    Page all;
    while (request.count > 0) {
        Page next = TRY(fetch(request));
        if (next.rows.empty())
            break;
        request.first += std::ssize(next.rows);
        request.count -= std::ssize(next.rows);
        std::ranges::move(next.rows, std::back_inserter(all.rows));
        std::ranges::move(next.notes, std::back_inserter(all.notes));
    }
    return all;
}

QJsonObject Page::toJson() const
{
    return {{"rows", toJsonArray(rows)}, {"notes", toJsonArray(notes)}};
}

Page Page::fromJson(const QJsonObject& json)
{
    return {fromJsonArray<QStringList>(json["rows"]), fromJsonArray<RowNote>(json["notes"])};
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
