#pragma once

#include "base/Time.h"
#include "platform/File.h"
#include "sandbox/ClusterSettings.h"

#include <stop_token>

namespace countersign {

/// One run of kubectl, which knows every way of logging in to a cluster, and keeps the API server's answers
/// out of the executor. It is killed with this object. Unlike QProcess, it belongs to no thread.
class Kubectl {
public:
    Kubectl() = default;
    ~Kubectl();
    Q_DISABLE_COPY_MOVE(Kubectl)

    /// Runs it to its end, and gives the start of what it printed. If it fails, that is the error.
    static Result<QString> run(const ClusterSettings& cluster, const QStringList& arguments,
                               Duration patience, const std::stop_token& stop, const QByteArray& input = {});

    Result<> start(const ClusterSettings& cluster, const QStringList& arguments, const File& input,
                   const File& output);
    bool waitForEnd(Duration patience) const;
    /// The start of what it has said on standard error.
    QString complaint() const;

private:
    pid_t m_pid = 0;
    File m_process; ///< A pidfd.
    File m_errors;
};

} // namespace countersign
