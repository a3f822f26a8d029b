#include "Content.h"

#include "Format.h"
#include "Terminal.h"
#include "base/Json.h"
#include "base/Text.h"
#include "base/Units.h"
#include "findings/MediaTypes.h"
#include "platform/File.h"

#include <fcntl.h>
#include <png.h>

#include <ranges>

namespace countersign::cli {
namespace {

QString shortfall(qint64 shown, qint64 all, const QString& noun)
{
    return all > shown ? QString("\nShowing %1 of %2.").arg(shown).arg(counted(all, noun)) : QString();
}

QString describeTable(const Table& table, const Rows& rows)
{
    QStringList parts;
    for (const QString& title : table.titles())
        parts.append(visible(title));
    Rows shown = rows;
    QStringList columns = table.columns;
    for (const qint64 hidden : table.hiddenColumns) {
        if (hidden >= 0 && hidden < columns.size())
            columns[hidden] += " (hidden)";
    }
    if (!table.isText)
        shown.insert(shown.begin(), columns);
    parts.append(alignColumns(shown));
    return barred(parts.join('\n'))
           + shortfall(std::ssize(rows), table.rowCount, table.isText ? "line" : "row");
}

QString describeMembers(const std::vector<Member>& members, qint64 count)
{
    Rows rows{{"MEMBER", "SIZE", "NAME"}};
    std::vector<qsizetype> depths;
    for (const Member& member : members | std::views::take(count)) {
        depths.push_back(member.parent < 0 ? 0 : depths.at(member.parent) + 1);
        rows.push_back({QString::number(depths.size()), describeSize(member.size),
                        QString(2 * depths.back(), ' ') + member.name});
    }
    return barred(alignColumns(rows)) + shortfall(std::ssize(depths), std::ssize(members), "member");
}

} // namespace

Result<> writeChosenPage(const Invocation& call,
                         const std::function<Result<Picture>(const PictureRequest&)>& draw)
{
    if (!call.has("--page") && !call.has("--out") && !call.has("--show-hidden"))
        return {};
    const qint64 page = TRY(call.count("--page", 1));
    if (!call.has("--out") || page < 1)
        return fail(ErrorCode::Usage,
                    "To draw a page, give --page with its number, from 1, and --out FILE.png.");
    const Picture picture = TRY(draw({.page = page - 1, .revealsHidden = call.has("--show-hidden")}));

    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = static_cast<png_uint_32>(picture.size.width()),
                    .height = static_cast<png_uint_32>(picture.size.height()),
                    .format = PNG_FORMAT_RGBA,
                    .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = 2 * picture.rgba.size() + kKiB;
    QByteArray png(static_cast<qsizetype>(size), Qt::Uninitialized);
    if (png_image_write_to_memory(&image, png.data(), &size, 0, picture.rgba.constData(), 0, nullptr) == 0)
        return fail(ErrorCode::Internal, "The picture could not be written.");
    return TRY(File::open(call.value("--out"), O_WRONLY | O_CREAT | O_TRUNC))
        .write(png.first(static_cast<qsizetype>(size)));
}

Result<qint64> chosenMember(const Invocation& call, const Inspection& inspection)
{
    const qint64 number = TRY(call.count("--member", 0));
    if (number > std::ssize(inspection.members))
        return fail(ErrorCode::Usage,
                    QString("It has %1.").arg(counted(std::ssize(inspection.members), "member")));
    return number - 1;
}

std::vector<qint64> pagesOfMail(const Inspection& inspection)
{
    std::vector<qint64> pages;
    for (qint64 index = 0; inspection.mediaType == kMail && index < std::ssize(inspection.members); ++index) {
        const Member& member = inspection.members.at(index);
        if (member.parent < 0 && member.name.startsWith("body") && member.name.endsWith(".html"))
            pages.push_back(index);
    }
    return pages;
}

Result<Outcome> contentOutcome(const Inspection& outline, qint64 count, const ContentSource& source)
{
    QJsonArray tables;
    QStringList text;
    for (const Table& table : outline.tables) {
        const Rows rows = TRY(source.rows({0, std::min(count, table.rowCount), tables.size()})).rows;
        QJsonObject shown = table.toJson();
        shown["rows"] = toJsonArray(rows);
        tables.append(shown);
        const QString title
            = QString("Sheet %1%2\n").arg(visible(table.name), table.isHidden ? " (hidden)" : "");
        text.append((outline.tables.size() > 1 ? title : QString()) + describeTable(table, rows));
    }

    const Lines lines = TRY(source.lines({0, std::min(count, outline.lineCount)}));
    Rows spelled;
    for (const Line& line : lines)
        spelled.push_back({line.label, line.spelledOut()});
    if (outline.lineCount > 0)
        text.append(barred(alignColumns(spelled)) + shortfall(std::ssize(lines), outline.lineCount, "line"));
    if (!outline.members.empty())
        text.append(describeMembers(outline.members, count));
    return Outcome{
        QJsonObject{{"tables", tables},
                    {"text", QJsonObject{{"line_count", outline.lineCount}, {"lines", toJsonArray(lines)}}},
                    {"page_count", outline.pageCount},
                    {"members", toJsonArray(outline.members)}},
        text.join("\n\n")};
}

Result<Outcome> contentOutcome(Client& client, const ArtifactView& artifact, qint64 count, qint64 member)
{
    const bool isKnown = member < 0 && artifact.tables;
    const Inspection inspection = artifact.inspection();
    Outcome outcome = TRY(contentOutcome(client, RemoteFile{{artifact.id, member}},
                                         isKnown ? std::optional(inspection) : std::nullopt, count));
    for (const qint64 page : member < 0 ? pagesOfMail(inspection) : std::vector<qint64>()) {
        const auto shown = contentOutcome(client, RemoteFile{{artifact.id, page}}, std::nullopt, count);
        outcome.text += QString("\n\nIts HTML part, member %1:\n").arg(page + 1)
                        + (shown ? shown->text : visible(shown.error().message));
    }
    return outcome;
}

Result<Outcome> contentOutcome(Client& client, const RemoteFile& file, const std::optional<Inspection>& known,
                               qint64 count)
{
    const Inspection outline = known ? *known : TRY(file.outline(client));
    return contentOutcome(outline, count,
                          {[&](const PageRequest& wanted) { return file.rows(client, wanted); },
                           [&](const PageRequest& wanted) { return file.lines(client, wanted); }});
}

void append(Outcome& outcome, const Outcome& more)
{
    QJsonObject json = outcome.json.toObject();
    for (const QString& field : more.json.toObject().keys())
        json[field] = more.json[field];
    outcome.json = json;
    outcome.text += "\n\n" + more.text;
}

QString describeChecks(const Inspection& inspection)
{
    QStringList lines{"  " + inspection.describeScan()};
    for (const QString& note : inspection.notes)
        lines.append("  " + visible(note));
    return lines.join('\n');
}

} // namespace countersign::cli
