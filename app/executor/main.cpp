#include "base/Json.h"
#include "executor/Log.h"
#include "executor/Restore.h"
#include "executor/server/Server.h"
#include "executor/team/Datagram.h"
#include "platform/Dumps.h"
#include "platform/Heap.h"
#include "platform/Waiting.h"
#include "sandbox/Cgroup.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QFileInfo>
#include <QLocalSocket>
#include <QSocketNotifier>
#include <QThread>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

using namespace countersign;

namespace {

constexpr const char* kUsage
    = "Usage: countersignd [--detach | --restore FOLDER]\n\n"
      "Runs the executor for COUNTERSIGN_HOME. Clients start a personal one when they need it.\n"
      "One whose home has a team.toml serves a team, and is started by systemd or by hand.\n"
      "  --detach  Return once it is listening, and leave it running.\n"
      "  --restore Put a backup in the home's place, and end. \"countersign restore\" uses this.\n";
constexpr Duration kLockPatience = 1min;

bool isListening(const Home& home)
{
    const auto address = SocketAddress::in(home);
    QLocalSocket socket;
    if (address)
        socket.connectToServer(address->name());
    return socket.waitForConnected(0);
}

/// The home's lock, or nothing if another executor is serving it. One that is starting or stopping is waited
/// for.
Result<std::optional<File>> lockHome(const Home& home)
{
    TRY(makePrivateFolder(home.path()));
    for (const QDeadlineTimer deadline(kLockPatience); !deadline.hasExpired(); QThread::msleep(10)) {
        File lock = TRY(File::open(home.file("executor.lock"), O_RDWR | O_CREAT));
        // A restore moves the whole home aside, with its lock.
        if (tryLock(lock, LockKind::Exclusive)
            && lock.resolvedPath() == QFileInfo(home.file("executor.lock")).canonicalFilePath())
            return lock;
        if (isListening(home))
            return std::nullopt;
    }
    return fail(ErrorCode::Unreachable, "Another executor holds " + home.path() + " but does not answer.");
}

/// Forks. The parent waits to hear how the start went and exits; the child gets the pipe to say so on.
File detach()
{
    ::close_range(STDERR_FILENO + 1, ~0U, 0);
    std::array<int, 2> ends{};
    const pid_t child = ::pipe2(ends.data(), O_CLOEXEC) == 0 ? ::fork() : -1;
    if (child != 0) {
        char status = EXIT_FAILURE;
        ::close(ends[1]);
        std::ignore = child > 0 && ::read(ends[0], &status, 1) == 1;
        ::_exit(status);
    }
    ::close(ends[0]);
    ::setsid();
    return File(ends[1]);
}

/// Lets go of the starter's streams, or a script that captures a client's output would wait for ever.
Result<> reportStarted(const Home& home, const File& starter)
{
    if (!starter.isOpen())
        return {};
    const File nothing = TRY(File::open("/dev/null", O_RDWR));
    const File log = TRY(File::open(home.file("executor.log"), O_WRONLY | O_CREAT | O_APPEND));
    ::dup2(nothing.descriptor(), STDIN_FILENO);
    ::dup2(nothing.descriptor(), STDOUT_FILENO);
    ::dup2(log.descriptor(), STDERR_FILENO);
    std::ignore = starter.write(QByteArray(1, EXIT_SUCCESS)); // It may have given up waiting.
    return {};
}

/// Must be made before any thread, so that all of them leave these signals to it.
File stopSignals()
{
    sigset_t stops;
    ::sigemptyset(&stops);
    ::sigaddset(&stops, SIGTERM);
    ::sigaddset(&stops, SIGINT);
    ::sigprocmask(SIG_BLOCK, &stops, nullptr);
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    return File(::signalfd(-1, &stops, SFD_CLOEXEC));
}

/// Each open session holds several.
void allowManyOpenFiles()
{
    if (rlimit files = {}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        ::setrlimit(RLIMIT_NOFILE, &files);
    }
}

void tellSystemd(const QByteArray& state)
{
    if (const QString socket = qEnvironmentVariable("NOTIFY_SOCKET"); !socket.isEmpty())
        sendDatagram(socket, state);
}

/// A team's running scripts get a while to end, in which people can still review and pause. Asking again cuts
/// that short.
void beginToStop(Executor& executor)
{
    const bool isAskedAgain = executor.runner.isDraining();
    const QDeadlineTimer deadline(executor.team && !isAskedAgain ? executor.team->drainTime : 0s);
    executor.runner.drain();
    Log::info("executor.stopping");
    tellSystemd("STOPPING=1");
    const auto quitIfDone = [&executor, deadline] {
        if (deadline.hasExpired() || !executor.runner.hasScriptsRunning())
            QCoreApplication::quit();
    };
    auto* timer = new QTimer(qApp);
    timer->callOnTimeout(quitIfDone);
    timer->start(50ms);
    quitIfDone();
}

Result<> serve(const Home& home, const File& starter)
{
    const auto lock = TRY(lockHome(home));
    if (!lock && !starter.isOpen())
        return fail(ErrorCode::Conflict, "An executor is already running for " + home.path() + '.');
    if (!lock)
        return reportStarted(home, starter);

    allowManyOpenFiles();
    const bool hasCgroup = Cgroup::isDelegated();
    const File stops = stopSignals();
    Executor executor(home, systemTime, TRY(TeamSettings::of(home)), TRY(ClusterSettings::of(home)));
    Server server(executor);
    TRY(server.start());
    TRY(reportStarted(home, starter));
    Log::takeOverMessages();
    QJsonObject facts{{"version", COUNTERSIGN_VERSION}, {"executor", executor.store.executorId()}};
    facts["cgroup"] = hasCgroup;
    if (executor.team)
        facts["address"] = executor.team->address.text();
    Log::info("executor.started", facts);
    tellSystemd("READY=1");

    QSocketNotifier notifier(stops.descriptor(), QSocketNotifier::Read);
    QObject::connect(&notifier, &QSocketNotifier::activated, &server, [&] {
        signalfd_siginfo taken{};
        std::ignore = ::read(stops.descriptor(), &taken, sizeof taken);
        beginToStop(executor);
    });
    if (QCoreApplication::exec() != 0)
        return fail(ErrorCode::Storage, "The executor stopped, because it could not record its work.");
    return {};
}

Result<> restore(const Home& home, const QString& backup)
{
    const auto lock = TRY(lockHome(home));
    if (!lock)
        return fail(ErrorCode::Conflict, "An executor is running for " + home.path() + ". Stop it first.");
    QFile input;
    const bool isGivenKey = !::isatty(STDIN_FILENO) && input.open(stdin, QIODevice::ReadOnly);
    const QByteArray key = isGivenKey ? QByteArray::fromHex(input.readLine(kKiB)) : QByteArray();
    std::puts(compactJson(encodeObject(TRY(restoreHome(home, backup, key)))).constData());
    return {};
}

} // namespace

int main(int argc, char** argv)
{
    countersign::keepFreedChunks();
    const QByteArray option = argc > 1 ? argv[1] : "";
    const bool restores = option == "--restore" && argc == 3;
    if (argc > 1 && !restores && (option != "--detach" || argc > 2)) {
        std::fputs(kUsage, option == "--help" ? stdout : stderr);
        return static_cast<int>(option == "--help" ? ExitStatus::Done : ExitStatus::BadUsage);
    }
    forbidDumps();
    const File starter = option == "--detach" ? detach() : File();
    const QCoreApplication application(argc, argv);
    const Home home = Home::fromEnvironment();
    if (const auto served = guardStore(
            [&] { return restores ? restore(home, QFile::decodeName(argv[2])) : serve(home, starter); });
        !served) {
        std::fprintf(stderr, "%s\n", qUtf8Printable(served.error().message));
        return static_cast<int>(ExitStatus::Failed);
    }
    return static_cast<int>(ExitStatus::Done);
}
