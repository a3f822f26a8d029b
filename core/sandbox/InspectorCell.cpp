#include "sandbox/InspectorCell.h"

#include "base/Home.h"
#include "base/Json.h"

namespace countersign {
namespace {

constexpr CellLimits kInspectorLimits{.time = 10min, .memory = 4 * kGiB, .disk = 64 * kKiB, .processes = 0};

Failure strayReply()
{
    return fail(ErrorCode::CellFailed, "The inspector sent something that was not asked for.");
}

Result<QByteArray> serveRead(const Frame& request, const std::vector<CellFile>& files)
{
    const qint64 index = request.number("file");
    const qint64 offset = request.number("offset");
    const qint64 length = request.number("length");
    if (index < 0 || index >= std::ssize(files) || offset < 0 || offset > kMaxFileBytes || length < 0
        || length > kChunkBytes)
        return strayReply();
    return files[index].content->readAt(offset, length);
}

} // namespace

InspectorCell::InspectorCell(std::unique_ptr<Cell> cell)
    : m_cell(std::move(cell))
{
}

Result<InspectorCell> InspectorCell::start(const std::stop_token& stop)
{
    const auto program = File::openToRead(siblingProgram("countersign-inspector"));
    if (!program)
        return fail(ErrorCode::CellUnavailable, program.error().message);
    return InspectorCell(TRY(startNamespaceCell(
        {.command = {"/cell/inspector"}, .programs = {{"inspector", &*program}}, .limits = kInspectorLimits},
        stop)));
}

Result<Inspection> InspectorCell::check(const CellFile& file, const ContentRule& rule,
                                        const std::vector<CellFile>& inputs)
{
    std::vector<CellFile> files{file};
    files.insert(files.end(), inputs.begin(), inputs.end());
    return ask({{"op", "check"}, {"rule", rule.toJson()}}, files).map(Inspection::fromJson);
}

Result<Page> InspectorCell::rows(const File& file, const Inspection& inspection, const PageRequest& wanted)
{
    QJsonObject request = wanted.toJson();
    request["op"] = "rows";
    request["index"] = inspection.index;
    Page page = Page::fromJson(TRY(ask(request, {{{}, &file}})));
    if (std::ssize(page.rows) > wanted.count
        || (!page.notes.empty() && page.notes.size() != page.rows.size()))
        return strayReply();
    return page;
}

Result<> InspectorCell::narrow(const File& file, const QString& sheet,
                               const std::vector<WantedColumn>& columns, const ChunkSink& sink)
{
    TRY(ask({{"op", "narrow"}, {"sheet", sheet}, {"columns", toJsonArray(columns)}}, {{{}, &file}}, sink));
    return {};
}

Result<QJsonObject> InspectorCell::ask(QJsonObject request, const std::vector<CellFile>& files,
                                       const ChunkSink& sink)
{
    QJsonArray described;
    for (const CellFile& file : files)
        described.append(QJsonObject{{"name", file.name}, {"size", file.content->size()}});
    request["files"] = described;

    m_cell->renewLimits(kInspectorLimits);
    TRY(m_cell->send({request, {}}));
    for (;;) {
        const Frame frame = TRY(m_cell->receive());
        const QString op = frame.text("op");
        if (op == "done")
            return frame.header["result"].toObject();
        if (op == "refused")
            return fail(ErrorCode::InputInvalid, frame.text("message").left(2 * kKiB));
        if (op == "read") {
            const QByteArray bytes = TRY(serveRead(frame, files));
            TRY(m_cell->send({{}, bytes}));
        } else if (op == "write" && sink) {
            TRY(sink(frame.body));
        } else {
            return strayReply();
        }
    }
}

} // namespace countersign
