#include "sandbox/InspectorCell.h"

#include "base/Json.h"
#include "findings/ScanFiles.h"
#include "sandbox/BackEnds.h"
#include "sandbox/ScanFolder.h"

#include <QDir>

#include <sys/stat.h>

namespace countersign {
namespace {

/// The disk is for the cache of fonts.
constexpr CellLimits kInspectorLimits{.time = 10min, .memory = 4 * kGiB, .disk = 64 * kMiB, .processes = 0};
/// ClamAV is a process of its own, which holds its signatures in memory and unpacks to disk.
constexpr CellLimits kClamAvLimits{.time = 10min, .memory = 4 * kGiB, .disk = 6 * kGiB, .processes = 1};

/// An inspector that keeps what it has read tells by this whether it is being asked about the same file.
QJsonObject describeToInspector(const CellFile& file)
{
    struct stat facts = {};
    ::fstat(file.content->descriptor(), &facts);
    const QString identity
        = QString("%1 %2 %3").arg(facts.st_ino).arg(facts.st_mtim.tv_sec).arg(facts.st_mtim.tv_nsec);
    return {{"name", file.name}, {"size", file.content->size()}, {"identity", identity}};
}

Result<> checkMember(const PreviewTarget& target)
{
    if (target.member >= std::ssize(target.inspection.members))
        return fail(ErrorCode::NotFound, "There is no such file inside this one.");
    return {};
}

} // namespace

InspectorCell::InspectorCell(std::unique_ptr<Cell> cell, const CellLimits& limits, std::stop_token stop)
    : m_cell(std::move(cell))
    , m_limits(limits)
    , m_stop(std::move(stop))
{
}

Result<InspectorCell> InspectorCell::start(const std::stop_token& stop)
{
    return start({}, kInspectorLimits, stop);
}

Result<InspectorCell> InspectorCell::startWithScanners(const Home& home, const std::stop_token& stop)
{
    const std::vector<ScanFile> scanFiles = TRY(openScanFiles(home));
    std::vector<CellFile> files;
    CellLimits limits = kInspectorLimits;
    for (const ScanFile& file : scanFiles) {
        files.push_back({file.name, &file.content});
        if (QDir::match(clamAvFilePatterns(), file.name))
            limits = kClamAvLimits;
    }
    return start(files, limits, stop);
}

Result<InspectorCell> InspectorCell::start(const std::vector<CellFile>& scanFiles, const CellLimits& limits,
                                           const std::stop_token& stop)
{
    const auto program = File::openToRead(siblingProgram("countersign-inspector"));
    if (!program)
        return fail(ErrorCode::CellUnavailable, program.error().message);
    return InspectorCell(
        TRY(startCell({{"/cell/inspector"}, {{"inspector", &*program}}, scanFiles, limits, Guest::Inspector},
                      stop)),
        limits, stop);
}

void InspectorCell::obey(const std::stop_token& stop)
{
    m_stop = stop;
    m_cell->obey(stop);
}

Result<Inspection> InspectorCell::check(const CellFile& file, const ContentRule& rule,
                                        const std::vector<CellFile>& inputs, const CheckListener& listener)
{
    std::vector<CellFile> files{file};
    files.insert(files.end(), inputs.begin(), inputs.end());
    const QJsonObject request{{"op", "check"},
                              {"rule", encode(rule)},
                              {"relays_text", listener.text != nullptr},
                              {"flagged", toJsonArray(listener.flagged)}};
    return Inspection::fromJson(TRY(ask(request, files, listener)).header);
}

Result<> InspectorCell::prepare(const QJsonObject& recipe, const std::vector<CellFile>& inputs,
                                const ChunkSink& sink)
{
    return outcomeOf(ask({{"op", "prepare"}, {"recipe", recipe}}, inputs, {.text = sink}));
}

Result<std::vector<ColumnKind>> InspectorCell::narrow(const File& file, const TableSpec& spec,
                                                      const ChunkSink& sink)
{
    const Frame done = TRY(ask({{"op", "narrow"}, {"spec", encode(spec)}}, {{{}, &file}}, {.text = sink}));
    std::vector<ColumnKind> kinds = TRY(decode<std::vector<ColumnKind>>(done.header["kinds"]));
    kinds.resize(spec.columns.size());
    return kinds;
}

Result<TableSamples> InspectorCell::sample(const CellFile& file, const SampleWish& wish)
{
    return decode<TableSamples>(TRY(ask({{"op", "sample"}, {"wish", encode(wish)}}, {file})).header);
}

Result<QString> InspectorCell::compare(const std::vector<CellFile>& files, const ComparisonPlan& plan,
                                       const Catalogue& catalogue, const ChunkSink& sink)
{
    return TRY(ask({{"op", "compare"}, {"plan", encode(plan)}, {"catalogue", encode(catalogue)}}, files,
                   {.text = sink}))
        .text("printed");
}

Result<RowProof> InspectorCell::explain(const PreviewTarget& target, const ContentRule& rule,
                                        const std::vector<CellFile>& inputs, AnswerStore* answers,
                                        const PageRequest& row)
{
    std::vector<CellFile> files{target.file};
    files.insert(files.end(), inputs.begin(), inputs.end());
    const Inspection& checked = target.inspection;
    QJsonObject request = row.toJson();
    request["op"] = "explain";
    request["rule"] = encode(rule);
    request["outline"]
        = Inspection{.tables = checked.tables, .index = checked.index, .provenFields = checked.provenFields}
              .toJson();
    return decode<RowProof>(TRY(ask(request, files, {.answers = answers})).header);
}

Result<Picture> InspectorCell::passage(const CellFile& file, qint64 page, const QString& key,
                                       const QString& value)
{
    return ask({{"op", "passage"}, {"page", page}, {"key", key}, {"value", value}}, {file})
        .and_then(Picture::fromFrame);
}

Result<> InspectorCell::values(const CellFile& file, const ChunkSink& sink)
{
    TRY(ask({{"op", "values"}}, {file}, {.text = sink}));
    return {};
}

Result<QStringList> InspectorCell::readyToMail(const CellFile& file, const ChunkSink& sink)
{
    return stringsOf(TRY(ask({{"op", "mail"}}, {file}, {.text = sink})).header.value("blind_copies"));
}

Result<CleanCopy> InspectorCell::rebuild(const CellFile& file, const Redaction& redaction,
                                         const ChunkSink& sink)
{
    return decode<CleanCopy>(
        TRY(ask({{"op", "clean"}, {"redaction", encode(redaction)}}, {file}, {.text = sink})).header);
}

Result<Inspection> InspectorCell::outline(const PreviewTarget& target)
{
    return Inspection::fromJson(TRY(preview("outline", target, {})).header);
}

Result<Page> InspectorCell::rows(const PreviewTarget& target, const PageRequest& wanted)
{
    QJsonObject request = wanted.toJson();
    if (target.member < 0)
        request["index"] = target.inspection.index;
    Page page = Page::fromJson(TRY(preview("rows", target, request)).header);
    if (std::ssize(page.rows) > wanted.count
        || (!page.notes.empty() && page.notes.size() != page.rows.size()))
        return strayReply();
    return page;
}

Result<Lines> InspectorCell::lines(const PreviewTarget& target, const PageRequest& wanted)
{
    Lines found = fromJsonArray<Line>(TRY(preview("lines", target, wanted.toJson())).header.value("lines"));
    if (std::ssize(found) > wanted.count)
        return strayReply();
    return found;
}

Result<Picture> InspectorCell::picture(const PreviewTarget& target, const PictureRequest& wanted)
{
    QJsonObject request = wanted.toJson();
    request["media_type"] = target.member < 0 || target.member >= std::ssize(target.inspection.members)
                                ? target.inspection.mediaType
                                : target.inspection.members[target.member].mediaType;
    return preview("picture", target, request).and_then(Picture::fromFrame);
}

Result<QByteArray> InspectorCell::bytes(const PreviewTarget& target, const PageRequest& wanted)
{
    return TRY(preview("bytes", target, wanted.toJson())).body.left(wanted.count);
}

Result<QueryResult> InspectorCell::queryTable(const std::vector<QueryTarget>& targets, const QueryPlan& plan,
                                              const QueryRequest& wanted)
{
    std::vector<CellFile> files;
    QJsonArray subjects;
    for (const auto& [target, table] : targets) {
        TRY(checkMember(target));
        QJsonObject subject{{"table", table}, {"path", toJsonArray(target.inspection.pathTo(target.member))}};
        if (target.member < 0 && !target.inspection.index.isEmpty()) {
            subject["tables"] = toJsonArray(target.inspection.tables);
            subject["index"] = target.inspection.index;
        }
        subjects.append(subject);
        files.push_back(target.file);
    }
    QJsonObject request = wanted.toJson();
    request["op"] = "query";
    request["subjects"] = subjects;
    request["plan"] = encode(plan);
    QueryResult answer = QueryResult::fromJson(TRY(ask(request, files)).header);
    if (std::ssize(answer.page.rows) > wanted.page.count
        || answer.page.notes.size() != answer.page.rows.size())
        return strayReply();
    return answer;
}

Result<Frame> InspectorCell::preview(const QString& op, const PreviewTarget& target, QJsonObject request)
{
    TRY(checkMember(target));
    request["op"] = op;
    request["path"] = toJsonArray(target.inspection.pathTo(target.member));
    std::vector<CellFile> files{target.file};
    files.insert(files.end(), target.neighbours.begin(), target.neighbours.end());
    return ask(request, files);
}

Result<Frame> InspectorCell::ask(QJsonObject request, const std::vector<CellFile>& files,
                                 const CheckListener& listener)
{
    QJsonArray described;
    for (const CellFile& file : files)
        described.append(describeToInspector(file));
    request["files"] = described;
    request["lends"] = m_cell->borrowsFiles();
    FileServer server(*m_cell, files, listener.answers, listener.prepared, m_stop);

    m_cell->renewLimits(m_limits);
    TRY(m_cell->send({request, {}}));
    for (;;) {
        const Frame frame = TRY(m_cell->receive());
        const QString op = frame.text("op");
        if (op == "done")
            return Frame{frame.header["result"].toObject(), frame.body};
        if (op == "refused")
            return fail(ErrorCode::InputInvalid, frame.text("message").left(2 * kKiB));
        if (op == "write" && listener.text) {
            TRY(listener.text(frame.body));
        } else if (op == "progress") {
            if (listener.progress)
                listener.progress(Progress::fromJson(frame.header["progress"].toObject()));
        } else {
            TRY(server.serve(frame));
        }
    }
}

} // namespace countersign
