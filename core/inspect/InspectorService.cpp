#include "inspect/InspectorService.h"

#include "base/Json.h"
#include "base/Text.h"
#include "inspect/Check.h"
#include "inspect/InspectorHost.h"
#include "inspect/Rebuild.h"
#include "inspect/Show.h"
#include "inspect/Studying.h"
#include "inspect/Utf8.h"
#include "inspect/compare/ComparisonReport.h"
#include "inspect/pdf/Passage.h"
#include "inspect/scan/Scanners.h"
#include "inspect/sources/SourceTables.h"
#include "inspect/table/Narrow.h"
#include "inspect/text/Outgoing.h"
#include "inspect/workbook/CleanWorkbook.h"
#include "platform/Landlock.h"

namespace countersign {
namespace {

using Host = InspectorHost;

/// Sends the host all the text that a check meets, a line for each piece, and knows the offsets in that text
/// at which the host found something last time.
class TextRelay {
public:
    TextRelay(Host& host, std::vector<qint64> flagged)
        : m_write(host.writer())
        , m_flagged(std::move(flagged))
    {
        std::ranges::sort(m_flagged);
    }

    bool add(std::string_view text)
    {
        const auto next = std::ranges::lower_bound(m_flagged, m_offset);
        m_offset += std::ssize(text) + 1;
        if (m_pending.append(QByteArrayView(text)).append('\n').size() >= kChunkBytes)
            std::ignore = flush(); // A broken stream fails the answer too.
        return next != m_flagged.end() && *next < m_offset;
    }

    Result<> flush() { return m_write(std::exchange(m_pending, {})); }

private:
    ChunkSink m_write;
    std::vector<qint64> m_flagged;
    QByteArray m_pending;
    qint64 m_offset = 0;
};

Result<Frame> check(const Frame& request, const std::vector<Source>& sources, Host& host)
{
    Scanners scanners("inputs");
    TextRelay relay(host, fromJsonArray<qint64>(request.header["flagged"]));
    CheckOptions options{&scanners, [&](const Progress& progress) {
                             std::ignore
                                 = host.tell({{{"op", "progress"}, {"progress", progress.toJson()}}, {}});
                         }};
    options.recording = host.recording();
    const PreparedScope prepared(host.prepared());
    if (request.header["relays_text"].toBool())
        options.tap = [&](std::string_view text) { return !text.empty() && relay.add(text); };
    const Inspection inspection
        = TRY(checkFile(sources.at(0), TRY(decode<ContentRule>(request.header["rule"])),
                        {sources.begin() + 1, sources.end()}, options));
    TRY(relay.flush());
    return Frame{inspection.toJson()};
}

Result<Frame> sample(const Frame& request, const Source& source)
{
    constexpr size_t kMaxSampledTables = 50;
    constexpr qsizetype kMaxCellChars = 200;
    const auto wish = TRY(decode<SampleWish>(request.header["wish"]));
    const auto tables = tablesIn(
        source,
        {.spec = {{}, wish.onlySheet, wish.encoding}, .maxRows = wish.rows, .contentType = wish.contentType});
    if (!tables)
        return damaged(capitalised(tables.error().message));
    TableSamples samples;
    for (const SourceTable& table : *tables) {
        if (std::ssize(table.columns) < wish.leastColumns || table.isUnseen
            || samples.tables.size() == kMaxSampledTables)
            continue;
        samples.tables.push_back({table.name, table.isHidden, table.columnNames(), {}, table.rowCount});
        for (RowNumber row = 0; row < table.rows.size(); ++row) {
            QStringList& cells = samples.tables.back().rows.emplace_back();
            for (size_t column = 0; column < table.columns.size(); ++column)
                cells << toQString(table.rows.cell(row, column)).left(kMaxCellChars);
        }
    }
    if (samples.tables.empty())
        return damaged("No table with enough columns was found in it.");
    return Frame{encodeObject(samples)};
}

Result<Frame> compare(const Frame& request, const std::vector<Source>& sources, Host& host)
{
    const auto plan = TRY(decode<ComparisonPlan>(request.header["plan"]));
    const auto catalogue = TRY(decode<Catalogue>(request.header["catalogue"]));
    const QString printed = TRY(
        writeComparison(sources.at(0), {sources.begin() + 1, sources.end()}, catalogue, plan, host.writer()));
    return Frame{{{"printed", printed}}};
}

Result<Frame> show(const Frame& request, const std::vector<Source>& sources)
{
    const QString op = request.text("op");
    const ShownFile file
        = TRY(ShownFile::within(sources.at(0), fromJsonArray<qint64>(request.header["path"]), sources));
    const PageRequest wanted = PageRequest::fromJson(request.header);
    if (op == "outline")
        return Frame{file.outline().outline()};

    if (op == "lines")
        return Frame{{{"lines", toJsonArray(file.lines(wanted))}}};
    if (op == "picture")
        return TRY(file.picture(request.text("media_type"), PictureRequest::fromJson(request.header)))
            .toFrame();
    if (op == "passage")
        return TRY(drawPassage(file.source, request.number("page"), request.text("key"),
                               request.text("value")))
            .toFrame();
    if (op == "bytes")
        return file.source.read(wanted.first, wanted.count).map([](const QByteArray& bytes) {
            return Frame{{}, bytes};
        });
    return fail(ErrorCode::Usage, "The inspector does not know this request.");
}

Result<Frame> answer(const Frame& request, Host& host, Studying& studying)
{
    const std::vector<Source> sources = host.sourcesOf(request);
    const QString op = request.text("op");
    if (op == "check")
        return check(request, sources, host);
    if (op == "prepare")
        return writePrepared(request.header["recipe"].toObject(), sources, host.writer()).map([] {
            return Frame();
        });
    if (op == "rows")
        return studying.rows(request, sources);
    if (op == "query")
        return studying.query(request, sources);
    if (op == "explain")
        return studying.explain(request, sources, host);
    if (op == "compare")
        return compare(request, sources, host);
    if (op == "sample")
        return sample(request, sources.at(0));
    if (op == "clean")
        return Frame{encodeObject(TRY(writeCleanCopy(
            sources.at(0), TRY(decode<Redaction>(request.header["redaction"])), host.writer())))};
    if (op == "mail") {
        const OutgoingMail mail = TRY(OutgoingMail::of(TRY(sources.at(0).readAll(kMaxHeldBytes))));
        TRY(Source::of({}, mail.bytes).readInChunks(host.writer()));
        return Frame{{{"blind_copies", toJsonArray(mail.blindCopies)}}};
    }
    if (op == "values")
        return writeVisibleValues(sources.at(0), host.writer()).map([] { return Frame(); });
    if (op == "narrow") {
        const auto spec = TRY(decode<TableSpec>(request.header["spec"]));
        const Source table = TRY(tableOf(sources.at(0), spec));
        return Frame{{{"kinds", encode(TRY(narrowTable(table, spec.columns, host.writer())))}}};
    }
    return show(request, sources);
}

} // namespace

Result<> serveInspections(FrameStream& stream)
{
    const bool isConfined = confineWritingTo({"/scratch", "/dev"});
    TRY(stream.send({{{"op", "ready"}, {"writes_only_to_scratch", isConfined}}, {}}));
    Host host(stream);
    const ConverterScope converter(host.converter());
    Studying studying;
    while (const auto request = stream.receive()) {
        const auto result = answer(*request, host, studying);
        TRY(stream.send(result ? Frame{{{"op", "done"}, {"result", result->header}}, result->body}
                               : Frame{{{"op", "refused"}, {"message", result.error().message}}}));
    }
    return {};
}

} // namespace countersign
