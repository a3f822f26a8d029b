#pragma once

#include "base/Limits.h"
#include "sandbox/CellRpc.h"
#include "sandbox/ForkServer.h"

namespace countersign {

constexpr qint64 kMaxPrintedBytes = kMiB;
constexpr qint64 kMaxOutputFiles = 100;
constexpr qsizetype kMaxOutputNameChars = 255;

struct CodeRun {
    QString scriptName; ///< Its extension chooses the language.
    QByteArray script;
    std::vector<CellFile> inputs;
    CellLimits limits;
    CallHandler calls; ///< For the network, the browser and downloads.
    CellSite site;
};

/// What became of a file in outputs/ as its session ended.
enum class OutputState : std::uint8_t {
    Unfinished, ///< It was still being written, or did not come out whole.
    Interrupted, ///< It was closed, by a call that then failed or was cut short.
    Finished,
};

/// From what a cell says along with a file's bytes.
OutputState outputStateIn(const QJsonObject& header);

struct CodeOutcome {
    int exitCode = -1;
    QByteArray standardOutput;
    QByteArray standardError;
    std::optional<Error> error; ///< The limit or fault that ended the run, if one did.

    std::vector<OutputState> outputs; ///< In the order in which they were opened.

    bool succeeded() const { return exitCode == 0 && !error; }
};

/// Is told the name of each file in outputs/, as the cell gives it, and says where its bytes go.
using OutputOpener = std::function<Result<ChunkSink>(const QString& name)>;

/// Is given each frame in which an open session copies out its closed outputs.
using CopyTaker = std::function<void(const Frame&)>;

/// A cell whose first process is resources/cell/supervisor.py.
struct CodeCell {
    std::unique_ptr<Cell> cell;
    ShimAuthority authority;

    /// The spec needs no command. With no script among its programs, the cell keeps a session, and takes the
    /// orders of resources/cell/cell_session.py.
    static Result<CodeCell> start(CellSpec spec, const std::stop_token& stop, ForkServer* warmer = nullptr);

    /// Serves it under these limits until it ends, and collects what it leaves.
    CodeOutcome follow(CellRpc& rpc, const CellLimits& limits, const OutputOpener& openOutput,
                       const CopyTaker& takeCopy = {}) const;
    /// From any thread. Ends a session as a script that succeeds would end.
    static void close(CellRpc& rpc, const CellLimits& limits);
};

Result<> checkScriptName(const QString& name, const CellSite& site);

/// Runs a script to its end in a cell of its own. Fails only if no cell started.
Result<CodeOutcome> runCode(const CodeRun& run, const OutputOpener& openOutput, const std::stop_token& stop);

} // namespace countersign
