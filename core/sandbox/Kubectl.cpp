#include "sandbox/Kubectl.h"

#include "base/Text.h"
#include "platform/Descriptors.h"
#include "sandbox/Process.h"

#include <QDeadlineTimer>
#include <QFile>

#include <poll.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace countersign {
namespace {

QString wordsWaitingIn(const File& socket)
{
    return visible(QString::fromUtf8(takeWaitingBytes(socket)).simplified());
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
    QByteArrayList words;
    for (const QString& word :
         QStringList{cluster.kubectl, "--kubeconfig", cluster.kubeconfig, "--namespace", cluster.podNamespace}
             + arguments)
        words << QFile::encodeName(word);
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](QByteArray& word) { return word.data(); });
    SocketPair errors = TRY(socketPair());

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, errors.theirs.descriptor(), STDERR_FILENO);
    ::posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    const int error
        = ::posix_spawn(&m_pid, pointers.front(), &actions, &attributes, pointers.data(), environ);
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        m_pid = 0;
        errno = error;
        return failWithErrno(ErrorCode::CellUnavailable, "Cannot run " + cluster.kubectl);
    }
    m_process = File(static_cast<int>(::syscall(SYS_pidfd_open, m_pid, 0)));
    m_errors = std::move(errors.ours);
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
    return wordsWaitingIn(m_errors);
}

Result<QString> Kubectl::run(const ClusterSettings& cluster, const QStringList& arguments, Duration patience,
                             const std::stop_token& stop, const QByteArray& input)
{
    const SocketPair printed = TRY(socketPair());
    Kubectl program;
    TRY(program.start(cluster, arguments, TRY(reopened(TRY(File::inMemory(input)))), printed.theirs));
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
    return wordsWaitingIn(printed.ours);
}

} // namespace countersign
