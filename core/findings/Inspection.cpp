#include "findings/Inspection.h"

#include "base/Json.h"
#include "base/Units.h"

#include <QRegularExpression>

#include <algorithm>
#include <limits>

namespace countersign {
namespace {

QJsonObject jsonByColumn(const QMap<int, QString>& texts)
{
    QJsonObject json;
    for (auto text = texts.begin(); text != texts.end(); ++text)
        json[QString::number(text.key())] = *text;
    return json;
}

QMap<int, QString> textsByColumn(const QJsonObject& json)
{
    QMap<int, QString> texts;
    for (auto text = json.begin(); text != json.end(); ++text)
        texts[text.key().toInt()] = text->toString();
    return texts;
}

} // namespace

QStringList Table::titles() const
{
    QStringList lines;
    for (const QStringList& row : aboveHeader)
        lines.append(row.join("  ").trimmed());
    return lines;
}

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

qint64 mainTableOf(const std::vector<Table>& tables)
{
    const auto table = std::ranges::find_if(
        tables, [](const Table& each) { return !each.isHidden && !each.isText && !each.columns.isEmpty(); });
    return table == tables.end() ? -1 : table - tables.begin();
}

QJsonObject RowNote::toJson() const
{
    QJsonObject json{{"number", number},
                     {"hidden", isHidden},
                     {"cells", jsonByColumn(cells)},
                     {"unseen", toJsonArray(std::vector(unseen.begin(), unseen.end()))},
                     {"shown", jsonByColumn(shown)},
                     {"disguised", toJsonArray(std::vector(disguised.begin(), disguised.end()))},
                     {"row", row},
                     {"mark", nameOf(mark)},
                     {"before", jsonByColumn(before)}};
    if (standing)
        json["standing"] = standing->toJson();
    return json;
}

RowNote RowNote::fromJson(const QJsonObject& json)
{
    RowNote note{.number = json["number"].toInteger(),
                 .isHidden = json["hidden"].toBool(),
                 .cells = textsByColumn(json["cells"].toObject()),
                 .shown = textsByColumn(json["shown"].toObject()),
                 .row = json["row"].toInteger(-1),
                 .mark = fromName<RowMark>(json["mark"].toString()).value_or(RowMark::None),
                 .before = textsByColumn(json["before"].toObject())};
    for (const QJsonValue column : json["unseen"].toArray())
        note.unseen.append(column.toInt());
    for (const QJsonValue column : json["disguised"].toArray())
        note.disguised.append(column.toInt());
    if (json.contains("standing"))
        note.standing = RowStanding::fromJson(json["standing"].toObject());
    return note;
}

Result<Page> Page::collect(PageRequest request, const std::function<Result<Page>(const PageRequest&)>& fetch)
{
    Page all;
    while (request.count > 0) {
        Page next = TRY(fetch(request));
        if (next.rows.empty())
            break;
        request.advance(std::ssize(next.rows));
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

QJsonObject Member::toJson() const
{
    return {{"name", name}, {"parent", parent}, {"size", size}, {"media_type", mediaType}};
}

Member Member::fromJson(const QJsonObject& json)
{
    return {json["name"].toString().left(kMaxNameChars), json["parent"].toInteger(-1),
            json["size"].toInteger(), json["media_type"].toString().left(kMaxNameChars)};
}

int Progress::percent() const
{
    return total > 0 ? static_cast<int>(std::clamp(
                           100.0 * static_cast<double>(done) / static_cast<double>(total), 0.0, 100.0))
                     : -1;
}

QString Progress::describe() const
{
    return total > 0 ? QString("%1, %2%").arg(doing, QString::number(percent())) : doing;
}

Progress Progress::fromJson(const QJsonObject& json)
{
    constexpr qsizetype kMaxChars = 60;
    return {json["doing"].toString().left(kMaxChars), json["done"].toInteger(), json["total"].toInteger()};
}

Inspection Inspection::cutShortBy(const Error& error)
{
    const bool overLimit = nameOf(error.code).startsWith("limit.");
    return {.findings = {{.code = overLimit ? "uninspected.limit" : "uninspected.damaged",
                          .where = kWholeFile,
                          .message = "The inspector did not finish. " + error.message}}};
}

std::vector<qint64> Inspection::pathTo(qint64 member) const
{
    std::vector<qint64> path;
    for (; member >= 0; member = members.at(member).parent)
        path.insert(path.begin(), std::ranges::count(members.begin(), members.begin() + member,
                                                     members.at(member).parent, &Member::parent));
    return path;
}

Inspection Inspection::withoutContent() const
{
    Inspection kept{.mediaType = mediaType, .checks = checks, .findings = findings, .proof = proof};
    for (Finding& finding : kept.findings)
        finding.excerpt.clear();
    return kept;
}

QString Inspection::describeScan() const
{
    const bool hasYara = checks.contains("malware.yara");
    const bool hasClamAv = checks.contains("malware.clamav");
    if (hasYara == hasClamAv)
        return hasYara ? "Scanned with YARA and ClamAV." : "Not wholly scanned for malware.";
    return hasYara ? "Scanned with YARA. ClamAV did not run." : "Scanned with ClamAV. YARA did not run.";
}

QJsonObject Inspection::outline() const
{
    return {{"media_type", mediaType},        {"saved_as", savedAs},   {"tables", toJsonArray(tables)},
            {"line_count", lineCount},        {"is_source", isSource}, {"page_count", pageCount},
            {"members", toJsonArray(members)}};
}

QJsonObject Inspection::toJson() const
{
    QJsonObject json = outline();
    json["checks"] = toJsonArray(checks);
    json["notes"] = toJsonArray(notes);
    json["findings"] = toJsonArray(findings);
    json["index"] = index;
    json.insert("proof", encode(proof));
    json.insert("mail", encode(mail));
    if (fitsInForm)
        json["fits_in_form"] = true;
    if (!provenFields.empty())
        json["proven_fields"] = encode(provenFields);
    return json;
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
    inspection.lineCount = std::max(json["line_count"].toInt(), 0);
    inspection.isSource = json["is_source"].toBool();
    inspection.pageCount = std::max(json["page_count"].toInt(), 0);
    inspection.notes = stringsOf(json["notes"]);
    if (const auto counts = decode<ProofCounts>(json["proof"]))
        inspection.proof = *counts;
    if (const auto envelope = decode<MailEnvelope>(json["mail"]))
        inspection.mail = *envelope;
    inspection.fitsInForm = json["fits_in_form"].toBool();
    inspection.provenFields
        = decode<std::vector<ProvenField>>(json["proven_fields"]).value_or(inspection.provenFields);
    inspection.members = fromJsonArray<Member>(json["members"]);
    inspection.members.resize(std::min<size_t>(inspection.members.size(), kMaxMembers));
    for (qint64 position = 0; Member & member : inspection.members)
        member.parent = std::clamp<qint64>(member.parent, -1, position++ - 1);
    return inspection;
}

} // namespace countersign
