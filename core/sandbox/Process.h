#pragma once

#include "platform/Descriptors.h"

#include <QStringList>

#include <vector>

namespace countersign {

/// The start of what has arrived, without waiting for more.
QByteArray takeWaitingBytes(const File& socket);
/// A descriptor with an offset of its own, at the start, for a child to read.
Result<File> reopened(const File& file);

/// Makes a read-only copy in a folder that an UnprivilegedProcess has mounted. `name` may have one folder
/// before it.
Result<> copyForChild(const File& content, const File& folder, const QString& name);

constexpr const char* kImagePath = "/mnt";

struct ChildCommand {
    QStringList words;
    std::vector<File> descriptors; ///< Those that it inherits.
    /// For root's child, which could not enter root's home. It has this folder at `kImagePath`.
    QString imageFolder;
};

/// A child that never runs as root, has no environment or terminal, and inherits only the descriptors named.
/// It and its process group are killed with this object. QProcess can do none of this in Qt 6.4.
class UnprivilegedProcess {
public:
    UnprivilegedProcess() = default;
    ~UnprivilegedProcess() { end(); }
    Q_DISABLE_COPY_MOVE(UnprivilegedProcess)

    /// `cgroup` is a cgroup's entrance, or is not open.
    Result<> start(const ChildCommand& command, const File& input, const File& errors,
                   const File& cgroup = {});
    void end();

private:
    pid_t m_pid = 0;
};

} // namespace countersign
