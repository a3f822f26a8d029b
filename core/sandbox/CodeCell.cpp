#include "sandbox/CodeCell.h"

#include "base/Json.h"
#include "base/Units.h"
#include "sandbox/BackEnds.h"

#include <QFileInfo>
#include <QMap>

namespace countersign {
namespace {

constexpr Duration kStopTime = 5s;
constexpr Duration kCollectTime = 5min;
constexpr Duration kCollectTimeOnceStopped = 1min;
constexpr qint64 kNoLimit = std::numeric_limits<qint64>::max();
constexpr int kKilled = 137;

qint64 memoryToStopIn(const CellLimits& limits)
{
    return limits.memory + limits.memory / 4 + 128 * kMiB;
}

/// The supervisor gets a moment, and a little room, to end the task and hand over what it left. So does one
/// that is closed, which may have passed a limit just before.
Result<> stopSupervisor(Cell& cell, qint64 memory, int exitCode)
{
    cell.renewLimits({kStopTime, memory, kNoLimit, kNoLimit});
    return cell.send({{{"op", "stop"}, {"code", exitCode}}, {}});
}

QString interpreterFor(const QString& scriptName)
{
    static const QMap<QString, QString> interpreters{
        {"py", kPythonPath}, {"sh", "/bin/bash"}, {"js", "/usr/bin/node"}, {"mjs", "/usr/bin/node"}};
    return interpreters.value(QFileInfo(scriptName).suffix().toLower());
}

/// The host's side of the conversation with resources/cell/supervisor.py, which task code may have taken
/// over: every count and size is checked here.
class Conversation {
public:
    Conversation(Cell& cell, CellRpc& rpc, const CellLimits& limits, const OutputOpener& openOutput,
                 const CopyTaker& takeCopy)
        : m_cell(cell)
        , m_rpc(rpc)
        , m_limits(limits)
        , m_openOutput(openOutput)
        , m_takeCopy(takeCopy)
    {
    }

    CodeOutcome follow(const ShimAuthority& authority)
    {
        for (;;) {
            const auto frame = m_rpc.receive(m_cell, authority);
            if (frame && frame->text("op") == "done" && m_exited)
                break;
            const auto taken = frame.and_then([this](const Frame& f) { return take(f); });
            if (taken)
                continue;
            const bool cutShortAlready = m_outcome.error.has_value();
            m_outcome.error = m_outcome.error.value_or(taken.error());
            // A stop ends the work, and still lets what was made come out.
            const bool isFirstStop
                = taken.error().code == ErrorCode::Cancelled && !std::exchange(m_wasStopped, true);
            if (isFirstStop)
                m_cell.obey({});
            if (isFirstStop && m_exited)
                allowCollection();
            else if (isFirstStop && cutShortAlready)
                continue;
            else if (cutShortAlready || m_exited || !askToStop())
                break;
        }
        return m_outcome;
    }

private:
    bool askToStop()
    {
        m_limits.memory = memoryToStopIn(m_limits);
        m_limits.processes = kNoLimit;
        return stopSupervisor(m_cell, m_limits.memory, kKilled).has_value();
    }

    Result<> take(const Frame& frame)
    {
        const QString op = frame.text("op");
        if (op == "stdout" || op == "stderr")
            return keepPrinted(op == "stdout" ? m_outcome.standardOutput : m_outcome.standardError,
                               frame.body);
        if (op == "copy" && !m_exited) {
            if (m_takeCopy
                && !m_outcome.error) // A cell that is being stopped has no time to wait for the disk.
                m_takeCopy(frame);
            return {};
        }
        if (op == "exit" && !m_exited)
            return noteExit(frame);
        if (op == "file" && m_exited && m_openOutput)
            return beginFile(frame.text("name"));
        if (op == "end" && m_sink)
            return endFile(frame);
        if (op == "data" && m_sink)
            return addToFile(frame.body);
        return fail(ErrorCode::CellFailed, "The cell sent something that was not asked for.");
    }

    Result<> keepPrinted(QByteArray& kept, const QByteArray& more) const
    {
        const qsizetype room = kMaxPrintedBytes - kept.size();
        kept.append(more.left(room));
        if (more.size() <= room || m_outcome.error)
            return {};
        return fail(ErrorCode::LimitOutput,
                    QString("The task printed more than the limit of %1. Write large results to outputs/.")
                        .arg(describeSize(kMaxPrintedBytes)));
    }

    Result<> noteExit(const Frame& frame)
    {
        m_exited = true;
        m_outcome.exitCode = static_cast<int>(std::clamp<qint64>(frame.number("code"), 0, 255));
        // A script can fill its disk and fail between two looks by the watchdog.
        if (!m_outcome.error && frame.number("disk") > m_limits.disk)
            m_outcome.error = overDisk().value();
        m_wasBusy = frame.header["busy"].toBool();
        allowCollection();
        return {};
    }

    void allowCollection()
    {
        m_cell.renewLimits({m_wasStopped ? kCollectTimeOnceStopped : kCollectTime, m_limits.memory, kNoLimit,
                            m_limits.processes});
    }

    Result<> beginFile(const QString& name)
    {
        if (++m_files > kMaxOutputFiles)
            return fail(
                ErrorCode::LimitOutput,
                QString("The task left more than %1 in outputs/.").arg(counted(kMaxOutputFiles, "file")));
        m_sink = TRY(m_openOutput(name.left(kMaxOutputNameChars)));
        m_outcome.outputs.push_back(OutputState::Unfinished);
        return {};
    }

    Result<> endFile(const Frame& frame)
    {
        m_sink = {};
        // A write that fails for a limit ends with the file closed all the same.
        const auto& error = m_outcome.error;
        const bool metLimit = error && error->code != ErrorCode::Cancelled
                              && error->code != ErrorCode::LimitTime && error->code != ErrorCode::TaskExpired;
        const bool isRecent = frame.header["recent"].toBool();
        OutputState state = outputStateIn(frame.header);
        if (isRecent && (metLimit || m_wasBusy))
            state = std::min(state, metLimit ? OutputState::Unfinished : OutputState::Interrupted);
        m_outcome.outputs.back() = state;
        return {};
    }

    Result<> addToFile(const QByteArray& bytes)
    {
        m_bytes += bytes.size(); // Sparse and linked files are larger than the disk that they take.
        return m_bytes > m_limits.disk ? overDisk() : m_sink(bytes);
    }

    Failure overDisk() const
    {
        return fail(
            ErrorCode::LimitDisk,
            QString("The task's files passed its disk limit of %1.").arg(describeSize(m_limits.disk)));
    }

    Cell& m_cell;
    CellRpc& m_rpc;
    CellLimits m_limits;
    const OutputOpener& m_openOutput;
    const CopyTaker& m_takeCopy;
    CodeOutcome m_outcome;
    ChunkSink m_sink;
    bool m_exited = false;
    bool m_wasStopped = false;
    bool m_wasBusy = false; ///< A call or a background command was running at the end.
    qint64 m_files = 0;
    qint64 m_bytes = 0;
};

} // namespace

Result<> checkScriptName(const QString& name, const CellSite& site)
{
    const QString interpreter = interpreterFor(name);
    if (interpreter.isEmpty())
        return fail(ErrorCode::InputInvalid,
                    "A script's name must end in .py, .sh or .js, to say what runs it.");
    if (!QFileInfo(site.root() + interpreter).isExecutable())
        return fail(ErrorCode::CellUnavailable,
                    QString("This script needs %1, which is not %2.")
                        .arg(interpreter, site.image ? "in the policy's image" : "installed"));
    return {};
}

OutputState outputStateIn(const QJsonObject& header)
{
    if (header["open"].toBool())
        return OutputState::Unfinished;
    return header["failed"].toBool() ? OutputState::Interrupted : OutputState::Finished;
}

Result<CodeCell> CodeCell::start(CellSpec spec, const std::stop_token& stop, ForkServer* warmer)
{
    const bool keepsSession = spec.programs.empty();
    QStringList programs{"supervisor.py", "cell_loop.py", "countersign.py", "node_shim.js", "matplotlibrc"};
    spec.runsOthersPrograms = true;
    spec.command = QStringList{kPythonPath, "-E", "-s", "-S", "-B", "/cell/supervisor.py"};
    if (keepsSession) {
        programs << "cell_session.py" << "cell_files.py" << "kernel.js" << "kernel.py" << "kernel.sh"
                 << "kernel_figures.py" << "kernel_spawn.py";
        spec.command << "session";
    }
    const auto runtime = TRY(CellRpc::Runtime::with(programs));
    std::ranges::copy(runtime.cellFiles(), std::back_inserter(spec.programs));
    if (!warmer)
        return CodeCell{TRY(startCell(spec, stop)), runtime.authority};
    auto cell = TRY(startLocalCell(spec, stop));
    TRY(warmer->warm(*cell, spec.limits, stop));
    return CodeCell{std::move(cell), runtime.authority};
}

CodeOutcome CodeCell::follow(CellRpc& rpc, const CellLimits& limits, const OutputOpener& openOutput,
                             const CopyTaker& takeCopy) const
{
    cell->renewLimits(limits);
    return Conversation(*cell, rpc, limits, openOutput, takeCopy).follow(authority);
}

void CodeCell::close(CellRpc& rpc, const CellLimits& limits)
{
    rpc.post([limits](Cell& open) { return stopSupervisor(open, memoryToStopIn(limits), 0); });
}

Result<CodeOutcome> runCode(const CodeRun& run, const OutputOpener& openOutput, const std::stop_token& stop)
{
    TRY(checkScriptName(run.scriptName, run.site));
    const QString name = "task." + QFileInfo(run.scriptName).suffix().toLower();
    const File script = TRY(File::inMemory(run.script));
    const CodeCell code = TRY(CodeCell::start(
        {.programs = {{name, &script}}, .inputs = run.inputs, .limits = run.limits, .site = run.site}, stop));
    TRY(code.cell->send(
        {{{"op", "run"}, {"command", QJsonArray{interpreterFor(name), "/cell/" + name}}}, {}}));
    CellRpc rpc(run.calls);
    return code.follow(rpc, run.limits, openOutput);
}

} // namespace countersign
