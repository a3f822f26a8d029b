#pragma once

#include "platform/File.h"

namespace countersign {

/// One cell's cgroup, in which the kernel caps all the memory that the cell causes, however it does so.
class Cgroup {
public:
    /// Whether this process was delegated a cgroup v2 with the memory controller, and is alone in it. The
    /// first call takes it over, so that must come before any child is started.
    static bool isDelegated();

    Cgroup() = default;
    ~Cgroup();
    Q_DISABLE_COPY_MOVE(Cgroup)

    /// Where nothing was delegated, this and the rest do nothing.
    Result<> make();
    /// A process joins by writing "0" here. Not open if there is no cgroup.
    const File& entrance() const { return m_entrance; }
    /// Caps it at what it holds now, and this much more.
    Result<> allowMore(qint64 bytes) const;

    /// How often the kernel has had to stop it at the cap.
    qint64 timesCapped() const;
    /// What the kernel holds for it, such as the buffers of pipes and sockets.
    qint64 kernelBytes() const;

private:
    QString m_path;
    File m_entrance;
    File m_events;
    File m_statistics;
};

} // namespace countersign
