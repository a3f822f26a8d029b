// What a cell that has been taken over might say. Each line of input is a frame: JSON, then a tab and its
// body.

#include "api/JobOrder.h"
#include "base/Json.h"
#include "fuzz/Targets.h"
#include "inspect/Check.h"
#include "sandbox/CodeCell.h"
#include "sandbox/InspectorCell.h"
#include "support/Suite.h"

#include <QJsonDocument>

#include <poll.h>

namespace countersign::test {
namespace {

class ScriptedCell final : public Cell {
public:
    explicit ScriptedCell(const QByteArray& script)
        : m_lines(script.split('\n'))
    {
    }

    Result<Frame> receive() override
    {
        if (m_lines.isEmpty())
            return fail(ErrorCode::CellFailed, "It has said all.");
        const QByteArrayList parts = m_lines.takeFirst().split('\t');
        return Frame{QJsonDocument::fromJson(parts.front()).object(), parts.value(1)};
    }

    Result<std::optional<Frame>> receiveUnless(const File& bell) override
    {
        if (pollfd rung{bell.descriptor(), POLLIN, 0}; ::poll(&rung, 1, 0) > 0)
            return std::nullopt;
        return TRY(receive());
    }

    Result<> send(const Frame&) override { return {}; }
    Result<> addInputs(const std::vector<CellFile>&) override { return {}; }
    void renewLimits(const CellLimits&) override {}
    void obey(const std::stop_token&) override {}
    bool hasEnded() const override { return m_lines.isEmpty(); }

private:
    QByteArrayList m_lines;
};

const File& smallFile()
{
    static const File file = must(File::inMemory("item,value\nbolt,1\n"));
    return file;
}

/// The same script answers each question. What is stored must read back as it was, since it is signed.
void fuzzInspectorReplies(const QByteArray& bytes)
{
    const auto inspector = [&] { return InspectorCell(std::make_unique<ScriptedCell>(bytes), {}); };
    const CellFile file{"a.csv", &smallFile()};
    const Inspection seen = inspector()
                                .check(file, {}, {}, {[](const Progress& progress) { progress.describe(); }})
                                .value_or(Inspection());
    const Inspection stored
        = Inspection::fromJson(QJsonDocument::fromJson(compactJson(seen.toJson())).object());
    insist(digestOf(stored.findings) == digestOf(seen.findings));

    const PreviewTarget target{file, seen, std::ssize(seen.members) - 1};
    const PageRequest wanted{0, 4};
    insist(std::ssize(inspector().rows(target, wanted).value_or(Page()).rows) <= wanted.count);
    for (const Line& line : inspector().lines(target, wanted).value_or(Lines()))
        insist(line.spelledOut().size() >= line.text.size()
               && (line.spans.empty() || line.spans.back().end() <= line.text.size()));
    if (const auto picture = inspector().picture(target, {}))
        insist(picture->rgba.size() == qint64{4} * picture->size.width() * picture->size.height());
    if (const auto answer = inspector().queryTable({{target}}, {}, {wanted}))
        insist(answer->summary.theirColumn < answer->summary.columns.size());
}

QByteArrayList inspectorSeeds()
{
    const auto done
        = [](const QJsonObject& result) { return compactJson({{"op", "done"}, {"result", result}}); };
    Inspection inspection = must(checkFile(Source::of("a.csv", "Title\na,b\n=1,2\n"), {}, {}));
    inspection.members = {{"inner.zip"}, {"b.txt", 0}};
    const Page page{{{"1", "2"}}, {{.cells = {{0, "=1"}}, .unseen = {1}, .before = {{1, "3"}}}}};
    return {R"({"op":"read","file":0,"offset":0,"length":9}
{"op":"progress","progress":{"doing":"Reading","done":1,"total":2}}
)" + done(inspection.toJson()),
            done(QueryResult{page, 1, {.columns = {"a", "b", "c"}, .theirColumn = 0}}.toJson()),
            done({{"lines", QJsonArray{Line{"1", "some text", {{0, 4, Mark::Hidden}}}.toJson()}}}),
            done(Picture{{1, 1}, {1, 1}}.toFrame().header) + "\trgba"};
}

void fuzzCellStream(const QByteArray& bytes)
{
    static const ShimAuthority authority = must(ShimAuthority::make());
    static const auto download
        = std::make_shared<const File>(must(File::inMemory(QByteArray(kChunkBytes + 1, 'x'))));
    CellRpc rpc([](const Frame& call, const Answer& answer) {
        answer(CallResult{call.header, call.body, call.body.isEmpty() ? download : nullptr});
    });
    int replies = 0;
    const auto hear = [](const Frame& said) { JobNews::fromFrame(said).remarks(); };
    rpc.order(
        {},
        [&](const Result<Frame>& reply) {
            ++replies;
            hear(reply.value_or(Frame()));
        },
        hear);

    const CellLimits limits{.disk = 16};
    qint64 written = 0;
    const CodeCell code{std::make_unique<ScriptedCell>(bytes), authority};
    code.follow(rpc, limits, [&](const QString&) -> ChunkSink {
        return [&](QByteArrayView piece) {
            written += piece.size();
            return Result<>();
        };
    });
    rpc.failOrders({});
    insist(replies == 1 && written <= limits.disk);
}

QByteArrayList cellSeeds()
{
    return {"{\"op\":\"stdout\"}\thello\n{\"op\":\"exit\",\"code\":0,\"disk\":4}\n{\"op\":\"file\",\"name\":"
            "\"a.csv\"}\n"
            "{\"op\":\"data\"}\ta,b\n{\"op\":\"done\"}",
            R"({"op":"call","id":1,"call":"fetch"}
{"op":"more","id":1}
{"op":"call","id":2,"call":"certify","host":"shop.example"}
{"op":"note","id":1}
{"op":"drop","id":2})",
            [] {
                Frame reply = JobNews{.id = 1, .standardOutput = "out", .figures = {"png"}}.toFrame();
                reply.header["op"] = "reply";
                return compactJson(reply.header) + '\t' + reply.body;
            }()};
}

} // namespace

std::vector<FuzzTarget> cellTargets()
{
    return {{"inspector", fuzzInspectorReplies, inspectorSeeds}, {"cell", fuzzCellStream, cellSeeds}};
}

} // namespace countersign::test
