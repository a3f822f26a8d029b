#include "Format.h"

#include "Terminal.h"
#include "base/Json.h"
#include "base/Text.h"
#include "base/Units.h"
#include "decision/Statement.h"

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
    const QString detail = delivery["detail"].toString(); // Any later line quotes the receiver.
    const bool isHeld = delivery["state"] == "waiting" && delivery["due"].isString();
    return QString("%1 %2: %3\n%4")
        .arg(delivery["id"].toString(), delivery["state"].toString(), delivery["destination"].toString(),
             detail.section('\n', 0, 0)
                 + (detail.contains('\n') ? '\n' + barred(detail.section('\n', 1)) : QString())
                 + (isHeld
                        ? " It leaves at " + delivery["due"].toString() + ". To undo it: countersign revoke "
                              + delivery["artifact"].toString() + " --reason …"
                        : QString())
                 + (delivery["unsent"].toBool()
                        ? "\nWhile its approval holds: countersign retry " + delivery["id"].toString()
                        : QString()))
        .trimmed();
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
    for (const char* field : {"id", "name", "state", "size", "media_type", "sha256", "policy", "task",
                              "requester", "created", "expires"})
        facts.push_back({field, fieldText(artifact, field)});
    if (artifact.contains("progress"))
        facts.push_back({"progress", Progress::fromJson(artifact["progress"].toObject()).describe()});
    if (const qint64 sources = artifact["source_count"].toInteger(); sources > 0)
        facts.push_back({"sources", counted(sources, "request") + ", listed by: countersign task steps "
                                        + fieldText(artifact, "task")});
    for (const auto& [field, words] : {std::pair("original", "copy of"),
                                       {"report", "proposed from"},
                                       {"supersedes", "supersedes"},
                                       {"superseded_by", "superseded by"},
                                       {"held_by", "held by"}}) {
        if (artifact.contains(QLatin1String(field)))
            facts.push_back({words, fieldText(artifact, field)});
    }
    for (const QJsonObject& copy : objectsOf(artifact["clean_copies"]))
        facts.push_back({"clean copy", fieldText(copy, "id") + ' ' + fieldText(copy, "state")});
    QStringList parts{alignColumns(facts), describeFindings(fromJsonArray<Finding>(artifact["findings"]))};
    for (const QJsonObject& decision : objectsOf(artifact["decisions"])) {
        parts.append(alignColumns({{fieldText(decision, "time"), fieldText(decision, "action"),
                                    fieldText(decision, "signer"), fieldText(decision, "reason")}}));
        for (const RowComment& comment : fromJsonArray<RowComment>(decision["comments"]))
            parts.append("  " + visible(comment.where + ": " + comment.text));
    }
    for (const QJsonObject& delivery : objectsOf(artifact["deliveries"]))
        parts.append(describeDelivery(delivery));
    return parts.join('\n');
}

Outcome checkedOutcome(const QJsonObject& artifact)
{
    return {artifact, describeArtifact(artifact),
            artifact["state"] == "quarantined" ? ExitStatus::Refused : ExitStatus::Done};
}

Outcome sentenceOutcome(const QJsonObject& answer)
{
    return {answer, answer["sentence"].toString()};
}

Outcome deliveryOutcome(const QJsonObject& delivery)
{
    const bool failed
        = QStringList{"failed", "uncertain", "cancelled"}.contains(delivery["state"].toString());
    return {delivery, describeDelivery(delivery), failed ? ExitStatus::Failed : ExitStatus::Done};
}

} // namespace countersign::cli
