#include "sandbox/Process.h"

#include "base/Limits.h"

#include <QFile>

#include <fcntl.h>
#include <sched.h>
#include <sys/fsuid.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace countersign {
namespace {

constexpr uid_t kNobody = 65534;
constexpr int kNiceness = 10; // Runaway code yields to the executor and the console.

/// A cell that kept the terminal could type into it. A new session would do this too, but most desktop
/// kernels then give the cell an equal share of the processors, however nice it is.
bool leaveTerminal()
{
    const int terminal = ::open("/dev/tty", O_RDONLY | O_NOCTTY | O_CLOEXEC);
    const bool hasNone = terminal < 0 ? errno == ENXIO : ::ioctl(terminal, TIOCNOTTY) == 0;
    return hasNone ? ::setpgid(0, 0) == 0 : ::setsid() >= 0;
}

/// Runs in the parent's memory, until exec. So it makes only system calls, and not through the wrappers that
/// would change every thread's identity.
bool prepareChild(const File& input, const File& errors, const std::vector<File>& inherited)
{
    if (!leaveTerminal() || ::dup2(input.descriptor(), STDIN_FILENO) < 0
        || ::dup2(errors.descriptor(), STDOUT_FILENO) < 0 || ::dup2(errors.descriptor(), STDERR_FILENO) < 0
        || ::close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC) != 0)
        return false;
    for (const File& file : inherited) {
        if (::fcntl(file.descriptor(), F_SETFD, 0) != 0)
            return false;
    }

    ::setpriority(PRIO_PROCESS, 0, std::max(kNiceness, ::getpriority(PRIO_PROCESS, 0)));
    for (int number = 1; number < NSIG; ++number) {
        if (::signal(number, SIG_DFL) == SIG_IGN)
            ::signal(number, SIG_IGN);
    }
    sigset_t none;
    ::sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);

    // Bubblewrap's --uid changes only what the cell sees. Started by root, it would be root on the host.
    return ::geteuid() != 0
           || (::syscall(SYS_setgroups, 0, nullptr) == 0
               && ::syscall(SYS_setresgid, kNobody, kNobody, kNobody) == 0
               && ::syscall(SYS_setresuid, kNobody, kNobody, kNobody) == 0);
}

/// The same holds for this. Its mounts are then its own.
bool mountImage(const QByteArray& folder)
{
    return ::unshare(CLONE_NEWNS) == 0 && ::mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) == 0
           && ::mount(folder.constData(), kImagePath, nullptr, MS_BIND, nullptr) == 0;
}

/// A child's mounts know no user but its own, so root can make no file there. This affects the one thread.
File asChildsUser(const std::function<File()>& make)
{
    if (::geteuid() != 0)
        return make();
    const int wasDumpable = ::prctl(PR_GET_DUMPABLE);
    const int group = ::setfsgid(kNobody);
    ::setfsuid(kNobody);
    File made = make();
    ::setfsuid(0);
    ::setfsgid(group);
    ::prctl(PR_SET_DUMPABLE, wasDumpable == 1); // Each of those sets it to the system's default.
    return made;
}

/// Not by fork, which would hold up every other thread while it copied the executor's memory map.
pid_t spawn(std::function<void()> becomeProgram)
{
    std::vector<std::byte> stack(256 * kKiB);
    sigset_t all;
    sigset_t usual;
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_SETMASK, &all, &usual);
    const auto enter = [](void* become) {
        (*static_cast<std::function<void()>*>(become))();
        return EXIT_FAILURE;
    };
    const pid_t pid
        = ::clone(enter, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | SIGCHLD, &becomeProgram);
    ::pthread_sigmask(SIG_SETMASK, &usual, nullptr);
    return pid;
}

} // namespace

QByteArray takeWaitingBytes(const File& socket)
{
    QByteArray bytes(2 * kKiB, '\0');
    bytes.truncate(
        ::recv(socket.descriptor(), bytes.data(), static_cast<size_t>(bytes.size()), MSG_DONTWAIT));
    return bytes;
}

Result<File> reopened(const File& file)
{
    return File::open(QString("/proc/self/fd/%1").arg(file.descriptor()), O_RDONLY);
}

Result<> copyForChild(const File& content, const File& folder, const QString& name)
{
    const QByteArray path = QFile::encodeName(name);
    const File copy = asChildsUser([&] {
        if (path.contains('/'))
            ::mkdirat(folder.descriptor(), path.left(path.indexOf('/')).constData(), 0755);
        return File(
            ::openat(folder.descriptor(), path.constData(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0444),
            name);
    });
    for (off_t offset = 0; copy.isOpen() && offset < content.size();) {
        if (::sendfile(copy.descriptor(), content.descriptor(), &offset, kGiB) <= 0 && errno != EINTR)
            return failWithErrno(ErrorCode::CellUnavailable, "Cannot copy an input into its cell");
    }
    return copy.isOpen() ? Result<>() : fail(ErrorCode::CellUnavailable, "Cannot put an input in its cell.");
}

Result<> UnprivilegedProcess::start(const ChildCommand& command, const File& input, const File& errors,
                                    const File& cgroup)
{
    // Should the host run out of memory between two looks by the watchdog, the cell goes first. The child
    // cannot ask for that itself: until exec it is as undumpable as its parent, so its files in /proc are
    // root's.
    QByteArrayList words{"/usr/bin/choom", "-n", "1000", "--"};
    std::vector<char*> arguments;
    for (const QString& word : command.words)
        words.append(word.toUtf8());
    for (QByteArray& word : words)
        arguments.push_back(word.data());
    arguments.push_back(nullptr);
    std::array<char*, 1> environment{};

    const QByteArray image = QFile::encodeName(command.imageFolder);
    const pid_t pid = spawn([&] {
        const bool hasJoined = !cgroup.isOpen() || ::write(cgroup.descriptor(), "0", 1) == 1;
        if (hasJoined && (image.isEmpty() || mountImage(image))
            && prepareChild(input, errors, command.descriptors) && ::chdir("/") == 0)
            ::execve(arguments[0], arguments.data(), environment.data());
    });
    if (pid < 0)
        return failWithErrno(ErrorCode::CellUnavailable, "Cannot start a cell");
    m_pid = pid;
    return {};
}

void UnprivilegedProcess::end()
{
    if (const pid_t pid = std::exchange(m_pid, 0); pid > 0) {
        // Its whole group: bubblewrap's own child asks to die with it only once the cell is built.
        ::kill(-pid, SIGKILL);
        TEMP_FAILURE_RETRY(::waitpid(pid, nullptr, 0));
    }
}

} // namespace countersign
