#pragma once

#include "sandbox/Cell.h"
#include "sandbox/Process.h"

namespace countersign {

constexpr const char* kBubblewrapPath = "/usr/bin/bwrap";
constexpr const char* kScratchPath = "/scratch";
constexpr const char* kWorkPath = "/scratch/work";
constexpr const char* kInputHatch = "/tmp";
constexpr const char* kSharedMemoryPath = "/dev/shm";
constexpr const char* kSharedMemoryLibrary = "cell/shared_memory.so"; ///< A resource.

/// In a remote cell's command, descriptors are numbered from here, in their order.
constexpr int kFirstRemoteDescriptor = 100;

/// Caps that the kernel holds a cell to. They stop a fork bomb between two looks by the watchdog.
struct KernelCaps {
    qint64 threads = 0;
    qint64 openFiles = 0;

    static KernelCaps of(const CellLimits& limits, Guest guest);
};

/// As NAME=VALUE. A cell has no other variables.
QStringList cellEnvironment();

/// A bubblewrap command line, and the open files that it names by descriptor.
struct BubblewrapCommand : ChildCommand {
    bool isRemote = false;

    /// Fresh namespaces of every kind, with nothing in them. Bubblewrap writes the cell's pid to `info`.
    static BubblewrapCommand isolating(File info, const CellSite& site = {});

    /// The programs and libraries of the site's image, or else the host's, read-only, under `root`.
    void addRuntime(const QString& root, const CellSite& site);
    /// Makes the site's image, if it has one, appear to the whole command at `kImagePath`. Call it last.
    void showImage(const CellSite& site);
    /// Every file that a cell can see is decided here.
    Result<> addCellFiles(const QString& root, const CellSpec& spec);
    Result<> addReadOnlyFolder(const QString& folder, const std::vector<CellFile>& files,
                               const QString& mode);
    Result<> addText(const QString& path, const QByteArray& content);
    /// Leaves one place for memory that processes share, where the watchdog can count it.
    Result<> addSharedMemory(const CellLimits& limits);
    /// Puts the whole command inside namespaces of its own, which only mount an empty folder at
    /// `kInputHatch`. The cell has that read-only. Bubblewrap writes to `info` the pid of a process that has
    /// it writable.
    void addInputHatch(File info);
    /// Returns the word by which to name it.
    QString handOver(File file);
};

/// For a cell whose programs run on its machine's own kernel, under a seccomp filter.
Result<BubblewrapCommand> namespaceCommand(const CellSpec& spec, File info);

} // namespace countersign
