#include "operations/RemoteFile.h"

#include "base/Json.h"

namespace countersign {

Result<Inspection> RemoteFile::outline(Client& client) const
{
    return Inspection::fromJson(TRY(ask(client, "artifact.outline", {})).header);
}

Result<Page> RemoteFile::rows(Client& client, const PageRequest& wanted) const
{
    return Page::collect(wanted, [&](const PageRequest& next) {
        return ask(client, "artifact.rows", next.toJson()).map([](const Frame& frame) {
            return Page::fromJson(frame.header);
        });
    });
}

Result<Lines> RemoteFile::lines(Client& client, const PageRequest& wanted) const
{
    return collectLines(wanted, [&](const PageRequest& next) {
        return ask(client, "artifact.lines", next.toJson()).map([](const Frame& frame) {
            return fromJsonArray<Line>(frame.header["lines"]);
        });
    });
}

Result<Picture> RemoteFile::picture(Client& client, const PictureRequest& wanted) const
{
    return ask(client, "artifact.picture", wanted.toJson()).and_then(Picture::fromFrame);
}

Result<QByteArray> RemoteFile::bytes(Client& client, const PageRequest& wanted) const
{
    return TRY(ask(client, "artifact.bytes", wanted.toJson())).body;
}

Result<QueryResult> RemoteFile::queryTable(Client& client, QueryRequest wanted) const
{
    QueryResult answer = QueryResult::fromJson(TRY(ask(client, "artifact.query", wanted.toJson())).header);
    wanted.find.clear();
    wanted.page.count = std::min(wanted.page.count, answer.count - wanted.page.first);
    wanted.page.advance(std::ssize(answer.page.rows));
    Page rest = TRY(Page::collect(wanted.page, [&](const PageRequest& next) {
        wanted.page = next;
        return ask(client, "artifact.query", wanted.toJson()).map([](const Frame& frame) {
            return Page::fromJson(frame.header);
        });
    }));
    std::ranges::move(rest.rows, std::back_inserter(answer.page.rows));
    std::ranges::move(rest.notes, std::back_inserter(answer.page.notes));
    return answer;
}

Result<Frame> RemoteFile::ask(Client& client, const QString& op, QJsonObject arguments) const
{
    arguments["id"] = artifactId;
    arguments["member"] = member;
    return client.exchange(op, arguments);
}

Result<QJsonObject> fetchWholeStep(Client& client, const QString& id)
{
    QJsonObject step = TRY(client.call("step.get", {{"id", id}}));
    if (!step.value("viewable").toBool())
        return step;
    const QJsonObject outline = step.contains("outline")
                                    ? step.value("outline").toObject()
                                    : RemoteFile{id}.outline(client).value_or(Inspection()).outline();
    for (auto field = outline.begin(); field != outline.end(); ++field)
        step[field.key()] = *field;
    return step;
}

} // namespace countersign
