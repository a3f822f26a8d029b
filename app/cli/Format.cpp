#include "Format.h"

#include "base/Json.h"
#include "base/Text.h"
#include "base/Units.h"
#include "client/Review.h"

namespace countersign::cli {
namespace {

QString fieldText(const QJsonObject& item, const QString& field)
{
    const QJsonValue value = item[field];
    if (field == "size")
        return describeSize(value.toInteger());
    return value.isArray() ? stringsOf(value).join(", ") : value.toVariant().toString();
}

QString describeDelivery(const QJsonObject& delivery)
{
    const bool isHeld = delivery["state"] == "waiting" && delivery["due"].isString();
    return QString("%1 %2: %3\n%4")
        .arg(delivery["id"].toString(), delivery["state"].toString(), delivery["destination"].toString(),
             delivery["detail"].toString()
                 + (isHeld ? " It leaves at " + delivery["due"].toString() + '.' : QString()))
        .trimmed();
}

QString describeTable(const Table& table, const Rows& rows)
{
    QStringList parts;
    for (const QStringList& title : table.aboveHeader)
        parts.append(visible(title.join("  ")));
    Rows shown = rows;
    if (!table.isText)
        shown.insert(shown.begin(), table.columns);
    parts.append(alignColumns(shown));
    if (table.rowCount > std::ssize(rows))
        parts.append(QString("Showing %1 of %2.")
                         .arg(rows.size())
                         .arg(counted(table.rowCount, table.isText ? "line" : "row")));
    return parts.join('\n');
}

} // namespace

QString alignColumns(const Rows& rows)
{
    constexpr qsizetype kWidestPadding = 60;
    QMap<qsizetype, qsizetype> widths;
    for (const QStringList& row : rows) {
        for (qsizetype column = 0; column < row.size(); ++column)
            widths[column] = std::clamp(visible(row[column]).size(), widths[column], kWidestPadding);
    }
    QStringList lines;
    for (const QStringList& row : rows) {
        QString line;
        for (qsizetype column = 0; column < row.size(); ++column)
            line += column + 1 < row.size() ? visible(row[column]).leftJustified(widths[column]) + "  "
                                            : visible(row[column]);
        lines.append(line);
    }
    return lines.join('\n');
}

Outcome listOutcome(const QJsonArray& items, const QStringList& fields, const QString& ifEmpty)
{
    Rows rows{fields.join(' ').toUpper().split(' ')};
    for (const QJsonObject& item : objectsOf(items)) {
        QStringList& row = rows.emplace_back();
        for (const QString& field : fields)
            row.append(fieldText(item, field));
    }
    return {items, items.isEmpty() ? ifEmpty : alignColumns(rows)};
}

QString describeFindings(const Findings& findings)
{
    QStringList lines;
    for (const Finding& finding : findings)
        lines.append(QString("  %1 %2 (%3): %4")
                         .arg(nameOf(finding.severity), finding.code, visible(finding.where),
                              visible(finding.sentence())));
    return findings.empty() ? "  No findings." : lines.join('\n');
}

QString describeArtifact(const QJsonObject& artifact)
{
    Rows facts;
    for (const char* field :
         {"id", "name", "state", "size", "media_type", "sha256", "policy", "task", "requester", "created"})
        facts.push_back({field, fieldText(artifact, field)});
    QStringList parts{alignColumns(facts), describeFindings(fromJsonArray<Finding>(artifact["findings"]))};
    for (const QJsonObject& decision : objectsOf(artifact["decisions"]))
        parts.append(alignColumns({{fieldText(decision, "time"), fieldText(decision, "action"),
                                    fieldText(decision, "signer"), fieldText(decision, "reason")}}));
    for (const QJsonObject& delivery : objectsOf(artifact["deliveries"]))
        parts.append(describeDelivery(delivery));
    return parts.join('\n');
}

Result<Outcome> tablesOutcome(const std::vector<Table>& tables, qint64 count,
                              const std::function<Result<Page>(const PageRequest&)>& fetch)
{
    QJsonArray json;
    QStringList text;
    for (const Table& table : tables) {
        const Rows rows = TRY(Page::collect({0, std::min(count, table.rowCount), json.size()}, fetch)).rows;
        QJsonObject shown = table.toJson();
        shown["rows"] = toJsonArray(rows);
        json.append(shown);
        const QString title
            = QString("Sheet %1%2\n").arg(visible(table.name), table.isHidden ? " (hidden)" : "");
        text.append((tables.size() > 1 ? title : QString()) + describeTable(table, rows));
    }
    return Outcome{json, text.join("\n\n")};
}

Result<Outcome> tablesOutcome(Session& session, const QJsonObject& artifact, qint64 count)
{
    return tablesOutcome(fromJsonArray<Table>(artifact["tables"]), count, [&](const PageRequest& wanted) {
        return fetchRows(session, artifact["id"].toString(), wanted);
    });
}

Outcome deliveryOutcome(const QJsonObject& delivery)
{
    const bool failed
        = QStringList{"failed", "uncertain", "cancelled"}.contains(delivery["state"].toString());
    return {delivery, describeDelivery(delivery), failed ? ExitStatus::Failed : ExitStatus::Done};
}

} // namespace countersign::cli
