#include "inspect/Service.h"

#include "base/Json.h"
#include "inspect/Check.h"
#include "inspect/Narrow.h"
#include "inspect/RowIndex.h"
#include "inspect/office/WorkbookRows.h"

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
        const QJsonObject index = request.header["index"].toObject();
        const PageRequest wanted = PageRequest::fromJson(request.header);
        if (index.contains("header_rows"))
            return TRY(readSheetRows(sources.at(0), index["header_rows"][wanted.table].toInteger(), wanted))
                .toJson();
        const Rows rows = TRY(readRows(sources.at(0), index, wanted.first, wanted.count));
        return Page{rows}.toJson();
    }
    if (op == "narrow") {
        const auto columns = fromJsonArray<WantedColumn>(request.header["columns"]);
        const Source table = TRY(tableOf(sources.at(0), request.text("sheet"), columns));
        TRY(narrowTable(table, columns, [&](QByteArrayView bytes) {
            return stream.send({{{"op", "write"}}, bytes.toByteArray()});
        }));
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
