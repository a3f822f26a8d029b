#include "sandbox/Kubectl.h"

#include "base/Text.h"
#include "platform/Spawn.h"
#include "sandbox/Process.h"

#include <QDeadlineTimer>

#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace countersign {
namespace {

constexpr qint64 kMaxKeptOutputBytes = 2 * kKiB;

/// Its output goes to files. A socket that is read only at the end is full after a few hundred lines, as when
/// many Pods are deleted, and kubectl would wait on it.
QString startOfOutput(const File& printed)
{
    return visible(
        QString::fromUtf8(printed.readAt(0, kMaxKeptOutputBytes).value_or(QByteArray())).simplified());
}

} // namespace

Kubectl::~Kubectl()
{
    if (m_pid > 0) {
        ::kill(-m_pid, SIGKILL); // With any program that it ran to log in.
        TEMP_FAILURE_RETRY(::waitpid(m_pid, nullptr, 0));
    }
}

Result<> Kubectl::start(const ClusterSettings& cluster, const QStringList& arguments, const File& input,
                        const File& output)
{
    const QStringList command{cluster.kubectl, "--kubeconfig", cluster.kubeconfig, "--namespace",
                              cluster.podNamespace};
    m_errors = TRY(File::inMemory({}));
    m_pid = TRY(spawnProgram(command + arguments, input, output, m_errors).map_error([](const Error& error) {
        return Error{ErrorCode::CellUnavailable, error.message};
    }));
    m_process = File(static_cast<int>(::syscall(SYS_pidfd_open, m_pid, 0)));

    return m_process.isOpen() ? Result<>()
                              : failWithErrno(ErrorCode::CellUnavailable, "Cannot follow kubectl");
}

bool Kubectl::waitForEnd(Duration patience) const
{
    pollfd ended{m_process.descriptor(), POLLIN, 0};
    return ::poll(&ended, 1, static_cast<int>(patience.count())) > 0;
}

QString Kubectl::complaint() const
{
    return startOfOutput(m_errors);
}

Result<QString> Kubectl::run(const ClusterSettings& cluster, const QStringList& arguments, Duration patience,
                             const std::stop_token& stop, const QByteArray& input)
{
    const File printed = TRY(File::inMemory({}));
    Kubectl program;
    TRY(program.start(cluster, arguments, TRY(reopened(TRY(File::inMemory(input)))), printed));
    for (const QDeadlineTimer deadline(patience); !program.waitForEnd(50ms);) {
        if (stop.stop_requested())
            return fail(ErrorCode::Cancelled, "The work was stopped before it finished.");
        if (deadline.hasExpired())
            return fail(ErrorCode::CellUnavailable, "The cluster's API server does not answer.");
    }
    siginfo_t ending{};
    ::waitid(P_PID, static_cast<id_t>(program.m_pid), &ending, WEXITED | WNOWAIT);
    if (ending.si_code != CLD_EXITED || ending.si_status != 0)
        return fail(ErrorCode::CellUnavailable, "The cluster says: " + program.complaint());
    return startOfOutput(printed);
}

} // namespace countersign
