#include "sandbox/Nursery.h"

#include "base/Json.h"
#include "sandbox/Bubblewrap.h"
#include "sandbox/Seccomp.h"

#include <QDeadlineTimer>

#include <fcntl.h>
#include <poll.h>

#include <cstring>

namespace countersign {
namespace {

constexpr Duration kJoinTime = 1min;

bool sendWithDescriptors(const File& socket, QByteArray bytes, const std::vector<int>& descriptors)
{
    const size_t size = descriptors.size() * sizeof(int);
    std::vector<char> control(CMSG_SPACE(size));
    iovec content{bytes.data(), static_cast<size_t>(bytes.size())};
    const msghdr message{.msg_iov = &content,
                         .msg_iovlen = 1,
                         .msg_control = control.data(),
                         .msg_controllen = control.size()};
    cmsghdr* rights = CMSG_FIRSTHDR(&message);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(size);
    std::memcpy(CMSG_DATA(rights), descriptors.data(), size);
    return ::sendmsg(socket.descriptor(), &message, MSG_NOSIGNAL | MSG_DONTWAIT) == bytes.size();
}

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

Result<> Nursery::warm(const Cell& cell, const CellLimits& limits, const std::stop_token& stop)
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

Result<> Nursery::ask(const QByteArray& request, const std::vector<int>& descriptors)
{
    const std::scoped_lock lock(m_mutex);
    if (m_requests.isOpen() && sendWithDescriptors(m_requests, request, descriptors))
        return {};
    TRY(start());
    if (!sendWithDescriptors(m_requests, request, descriptors))
        return failWithErrno(ErrorCode::CellUnavailable, "Cannot ask for a warm Python");
    return {};
}

Result<> Nursery::start()
{
    std::vector<File> given;
    for (const char* name : {"cell/nursery.py", "cell/cell_confine.py", "cell/kernel.py"})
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
    TRY(m_process.start(command, requests.theirs, nowhere, given));
    m_requests = std::move(requests.ours);
    return {};
}

} // namespace countersign
