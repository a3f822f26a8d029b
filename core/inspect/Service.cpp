#include "inspect/Service.h"

#include "base/Json.h"
#include "inspect/Check.h"
#include "inspect/Narrow.h"
#include "inspect/RowIndex.h"

namespace countersign {
namespace {

std::vector<Source> sourcesOf(const Frame& request, FrameStream& stream)
{
    std::vector<Source> sources;
    for (const QJsonObject& file : objectsOf(request.header["files"])) {
        const auto read = [&stream, index = qint64{std::ssize(sources)}](
                              qint64 offset, qint64 length) -> Result<QByteArray> {
            TRY(stream.send({{{"op", "read"}, {"file", index}, {"offset", offset}, {"length", length}}, {}}));
            return TRY(stream.receive()).body;
        };
        sources.push_back({file["name"].toString(), file["size"].toInteger(), read});
    }
    return sources;
}

Result<QJsonObject> answer(const Frame& request, FrameStream& stream)
{
    const std::vector<Source> sources = sourcesOf(request, stream);
    const QString op = request.text("op");
    if (op == "check") {
        const ContentRule rule = ContentRule::fromJson(request.header["rule"].toObject());
        return TRY(checkFile(sources.at(0), rule, {sources.begin() + 1, sources.end()})).toJson();
    }
    if (op == "rows") {
        const Rows rows = TRY(readRows(sources.at(0), request.header["index"].toObject(),
                                       request.number("first"), request.number("count")));
        return QJsonObject{{"rows", toJsonArray(rows)}};
    }
    if (op == "narrow") {
        TRY(narrowTable(
            sources.at(0), fromJsonArray<WantedColumn>(request.header["columns"]),
            [&](QByteArrayView bytes) { return stream.send({{{"op", "write"}}, bytes.toByteArray()}); }));
        return QJsonObject{};
    }
    return fail(ErrorCode::Usage, "The inspector does not know this request.");
}

} // namespace

Result<> serveInspections(FrameStream& stream)
{
    TRY(stream.send({{{"op", "ready"}}, {}}));
    while (const auto request = stream.receive()) {
        const auto result = answer(*request, stream);
        TRY(stream.send({result ? QJsonObject{{"op", "done"}, {"result", *result}}
                                : QJsonObject{{"op", "refused"}, {"message", result.error().message}},
                         {}}));
    }
    return {};
}

} // namespace countersign
