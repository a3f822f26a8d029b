#include "sandbox/ForkServer.h"

#include "base/Json.h"
#include "platform/Descriptors.h"
#include "sandbox/Bubblewrap.h"
#include "sandbox/Seccomp.h"

#include <QDeadlineTimer>

#include <fcntl.h>
#include <poll.h>

#include <cstring>

namespace countersign {
namespace {

constexpr Duration kJoinTime = 1min;

/// Only once every process has let go of the other end is it certain that task code cannot inherit it.
Result<QByteArray> readToEnd(const File& socket, const std::stop_token& stop)
{
    constexpr int kStopCheckMs = 20;
    for (const QDeadlineTimer deadline(kJoinTime); !deadline.hasExpired() && !stop.stop_requested();) {
        if (pollfd closed{socket.descriptor(), POLLRDHUP, 0}; ::poll(&closed, 1, kStopCheckMs) > 0)
            return takeWaitingBytes(socket);
    }
    return fail(ErrorCode::Cancelled, "A warm cell's start was cut short.");
}

} // namespace

Result<> ForkServer::warm(const LocalCell& cell, const CellLimits& limits, const std::stop_token& stop)
{
    const KernelCaps caps = KernelCaps::of(limits, Guest::Ordinary);
    SocketPair outcome = TRY(socketPair());
    std::vector descriptors{cell.firstProcess().descriptor(), outcome.theirs.descriptor()};
    if (cell.cgroupEntrance().isOpen())
        descriptors.push_back(cell.cgroupEntrance().descriptor());
    TRY(ask(compactJson({{"threads", caps.threads}, {"open_files", caps.openFiles}}), descriptors));
    outcome.theirs = {};
    if (const QByteArray said = TRY(readToEnd(outcome.ours, stop)); said != "joined")
        return fail(ErrorCode::CellUnavailable,
                    "A warm Python could not join its cell. " + QString::fromUtf8(said));
    return {};
}

Result<> ForkServer::ask(const QByteArray& request, const std::vector<int>& descriptors)
{
    const std::scoped_lock lock(m_mutex);
    if (m_requests.isOpen() && sendDescriptors(m_requests, descriptors, request))
        return {};
    TRY(start());
    return sendDescriptors(m_requests, descriptors, request);
}

Result<> ForkServer::start()
{
    std::vector<File> given;
    for (const char* name : {"cell/fork_server.py", "cell/cell_confine.py", "cell/kernel.py"})
        given.push_back(TRY(reopened(TRY(File::inMemory(resourceFile(name))))));
    given.push_back(TRY(reopened(TRY(compileSeccompFilter(Guest::Ordinary, Isolation::Namespaces)))));
    File library = TRY(reopened(TRY(File::inMemory(resourceFile(kSharedMemoryLibrary)))));
    // A cell's home is /tmp, which out here is anyone's.
    QStringList command = QStringList("/usr/bin/env")
                          << cellEnvironment() << "HOME=/nonexistent"
                          << QString("LD_PRELOAD=/proc/self/fd/%1").arg(library.descriptor()) << kPythonPath
                          << "-s" << "-S" << "-B";
    for (const File& file : given)
        command << (&file == given.data() ? "/proc/self/fd/" : "") + QString::number(file.descriptor());
    given.push_back(std::move(library));

    SocketPair requests = TRY(socketPair(SOCK_SEQPACKET));
    const File nowhere = TRY(File::open("/dev/null", O_WRONLY));
    m_process.end();
    TRY(m_process.start({command, std::move(given)}, requests.theirs, nowhere));
    m_requests = std::move(requests.ours);
    ::fcntl(m_requests.descriptor(), F_SETFL, O_NONBLOCK); // One that has hung is replaced, not waited for.
    return {};
}

} // namespace countersign
