#pragma once

#include "base/States.h"
#include "base/Time.h"
#include "platform/FrameStream.h"
#include "sandbox/CellSite.h"

#include <QStringList>

#include <memory>
#include <numeric>
#include <stop_token>
#include <vector>

namespace countersign {

struct CellLimits {
    Duration time{};
    qint64 memory = 0;
    qint64 disk = 0;
    qint64 processes = 0;
};

/// A host file that is copied into a cell. The cell never learns where it came from.
struct CellFile {
    QString name;
    const File* content = nullptr;
};

constexpr const char* kPythonPath = "/usr/bin/python3";
constexpr const char* kLentPath = "/lent";

enum class Guest : std::uint8_t {
    Ordinary,
    Inspector, ///< It is lent files of the host's, and so can change no file's mode, owner or times.
    BrowserWithOwnSandbox, ///< Chromium builds one from user namespaces and seccomp filters. No other cell
                           ///< may.
};

struct CellSpec {
    QStringList command;
    std::vector<CellFile> programs; ///< They appear in /cell, read-only.
    std::vector<CellFile> inputs; ///< They appear in inputs/, read-only.
    CellLimits limits;
    Guest guest = Guest::Ordinary;
    CellSite site;
    QString lentFolder; ///< The host's folder of a program outside /usr. It appears as /lent, read-only.
    bool runsOthersPrograms = false; ///< It has what those expect: a user, localhost, LibreOffice's settings
                                     ///< and the list of fonts.
    bool takesInputsLater = false; ///< By `addInputs`, in place of `inputs`. Not under gVisor.

    qint64 inputBytes() const
    {
        return std::transform_reduce(inputs.begin(), inputs.end(), qint64{0}, std::plus(),
                                     [](const CellFile& input) { return input.content->size(); });
    }
};

/// A sandbox, reached through one stream of frames on its program's standard input. The program speaks
/// first, to say that it is ready. Everything that it sends is untrusted.
///
/// A cell is used by one thread at a time. It dies with this object, or with the thread that started it. Its
/// limits are enforced during `send` and `receive`, which fail with the limit's name.
class Cell {
public:
    virtual ~Cell() = default;

    virtual Result<> send(const Frame& frame) = 0;
    virtual Result<Frame> receive() = 0;
    /// Gives up, with no frame, once `bell` can be read.
    virtual Result<std::optional<Frame>> receiveUnless(const File& bell) = 0;
    /// Replaces the limits and restarts the clock, as when the work is over and files remain to be fetched.
    virtual void renewLimits(const CellLimits& limits) = 0;
    /// Replaces the token that stops it, as when a spare cell is given its work.
    virtual void obey(const std::stop_token& stop) = 0;
    /// For one that takes its inputs later, and before any task's code has reached it.
    virtual Result<> addInputs(const std::vector<CellFile>& inputs) = 0;
    /// Whether it is on this machine, and `lend` may be called.
    virtual bool borrowsFiles() const { return false; }

    /// Answers the cell's request for a file with that file, to read, or with word that it must ask for the
    /// bytes.
    virtual Result<> lend(const File& /*file*/)
    {
        return fail(ErrorCode::CellFailed, "This cell can be lent nothing.");
    }

    /// Does not wait.
    virtual bool hasEnded() const = 0;
    /// For one that waits for work. Fails if it can no longer be reached, and otherwise keeps it waiting.
    virtual Result<> tend() { return {}; }
};

} // namespace countersign
