#include "client/Preview.h"

#include "base/Json.h"

namespace countersign {

Result<Inspection> RemoteFile::outline(Session& session) const
{
    return Inspection::fromJson(TRY(ask(session, "artifact.outline", {})).header);
}

Result<Page> RemoteFile::rows(Session& session, const PageRequest& wanted) const
{
    return Page::collect(wanted, [&](const PageRequest& next) {
        return ask(session, "artifact.rows", next.toJson()).map([](const Frame& frame) {
            return Page::fromJson(frame.header);
        });
    });
}

Result<Lines> RemoteFile::lines(Session& session, const PageRequest& wanted) const
{
    return collectLines(wanted, [&](const PageRequest& next) {
        return ask(session, "artifact.lines", next.toJson()).map([](const Frame& frame) {
            return fromJsonArray<Line>(frame.header["lines"]);
        });
    });
}

Result<Picture> RemoteFile::picture(Session& session, const PictureRequest& wanted) const
{
    return ask(session, "artifact.picture", wanted.toJson()).and_then(Picture::fromFrame);
}

Result<QByteArray> RemoteFile::bytes(Session& session, const PageRequest& wanted) const
{
    return TRY(ask(session, "artifact.bytes", wanted.toJson())).body;
}

Result<StudyAnswer> RemoteFile::study(Session& session, StudyRequest wanted) const
{
    StudyAnswer answer = StudyAnswer::fromJson(TRY(ask(session, "artifact.study", wanted.toJson())).header);
    wanted.find.clear();
    wanted.page.count = std::min(wanted.page.count, answer.count - wanted.page.first);
    wanted.page.advance(std::ssize(answer.page.rows));
    Page rest = TRY(Page::collect(wanted.page, [&](const PageRequest& next) {
        wanted.page = next;
        return ask(session, "artifact.study", wanted.toJson()).map([](const Frame& frame) {
            return Page::fromJson(frame.header);
        });
    }));
    std::ranges::move(rest.rows, std::back_inserter(answer.page.rows));
    std::ranges::move(rest.notes, std::back_inserter(answer.page.notes));
    return answer;
}

Result<Frame> RemoteFile::ask(Session& session, const QString& op, QJsonObject arguments) const
{
    arguments["id"] = artifactId;
    arguments["member"] = member;
    return session.exchange(op, arguments);
}

Result<QJsonObject> fetchWholeStep(Session& session, const QString& id)
{
    QJsonObject step = TRY(session.call("step.get", {{"id", id}}));
    if (!step.value("viewable").toBool())
        return step;
    const QJsonObject outline = step.contains("outline")
                                    ? step.value("outline").toObject()
                                    : RemoteFile{id}.outline(session).value_or(Inspection()).outline();
    for (auto field = outline.begin(); field != outline.end(); ++field)
        step[field.key()] = *field;
    return step;
}

} // namespace countersign
