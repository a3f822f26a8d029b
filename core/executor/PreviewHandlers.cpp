#include "base/Json.h"
#include "executor/Access.h"
#include "executor/Handlers.h"
#include "sandbox/InspectorCell.h"

namespace countersign::handle {
namespace {

using Draw = Result<Frame> (*)(InspectorCell&, const PreviewTarget&, const QJsonObject& wanted);

struct StoredFile {
    QString name;
    Digest digest;
    Inspection inspection;
};

/// An artifact, or what a step kept.
Result<StoredFile> fileToShow(const Request& request)
{
    const QString id = request.text("id");
    if (id.startsWith("step-")) {
        const StepCase subject = TRY(findStep(request.ledger(), request.caller, id));
        TRY(checkSeesContent(subject));
        return StoredFile{subject.step.name, subject.step.digest,
                          subject.step.inspection.value_or(Inspection())};
    }
    const ArtifactCase subject = TRY(findArtifact(request.ledger(), request.caller, id));
    TRY(checkSeesContent(subject));
    return StoredFile{subject.artifact.name, subject.artifact.digest, subject.artifact.inspection};
}

/// Each answer comes from a fresh cell, and is parsed into plain values before it is passed on.
Result<> preview(const Request& request, const Respond& respond, Draw draw)
{
    const StoredFile file = TRY(fileToShow(request));
    request.executor.previews.run(
        [draw, file, blobs = request.store().blobs(),
         wanted = request.header](const std::stop_token& stop) -> Result<Frame> {
            const File content = TRY(blobs.open(file.digest));
            InspectorCell inspector = TRY(InspectorCell::start(stop));
            return draw(inspector, {{file.name, &content}, file.inspection, wanted["member"].toInteger(-1)},
                        wanted);
        },
        respond.withBody);
    return {};
}

} // namespace

Result<> getOutline(const Request& request, const Respond& respond)
{
    return preview(request, respond,
                   [](InspectorCell& inspector, const PreviewTarget& target, const QJsonObject&) {
                       return inspector.outline(target).map(
                           [](const Inspection& found) { return Frame{found.outline()}; });
                   });
}

Result<> getRows(const Request& request, const Respond& respond)
{
    return preview(request, respond,
                   [](InspectorCell& inspector, const PreviewTarget& target, const QJsonObject& wanted) {
                       return inspector.rows(target, PageRequest::fromJson(wanted)).map([](const Page& page) {
                           return Frame{page.toJson()};
                       });
                   });
}

Result<> getLines(const Request& request, const Respond& respond)
{
    return preview(
        request, respond,
        [](InspectorCell& inspector, const PreviewTarget& target, const QJsonObject& wanted) {
            return inspector.lines(target, PageRequest::fromJson(wanted)).map([](const Lines& lines) {
                return Frame{{{"lines", toJsonArray(lines)}}};
            });
        });
}

Result<> getPicture(const Request& request, const Respond& respond)
{
    return preview(
        request, respond,
        [](InspectorCell& inspector, const PreviewTarget& target, const QJsonObject& wanted) {
            return inspector.picture(target, PictureRequest::fromJson(wanted)).map(&Picture::toFrame);
        });
}

Result<> getBytes(const Request& request, const Respond& respond)
{
    return preview(
        request, respond,
        [](InspectorCell& inspector, const PreviewTarget& target, const QJsonObject& wanted) {
            return inspector.bytes(target, PageRequest::fromJson(wanted)).map([](const QByteArray& bytes) {
                return Frame{{}, bytes};
            });
        });
}

} // namespace countersign::handle
