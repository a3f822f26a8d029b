#include "platform/Waiting.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/socket.h>

#include <array>

namespace countersign {

void awaitSocket(qintptr socket, bool hasUnsent, const std::stop_token& stop, Duration longest)
{
    const File bell(stop.stop_possible() ? ::eventfd(0, EFD_CLOEXEC) : -1);
    const std::stop_callback ring(stop, [&] { ::eventfd_write(bell.descriptor(), 1); });
    std::array wanted{
        pollfd{static_cast<int>(socket), static_cast<short>(hasUnsent ? POLLIN | POLLOUT : POLLIN), 0},
        pollfd{bell.descriptor(), POLLIN, 0}};
    ::poll(wanted.data(), wanted.size(), static_cast<int>(longest.count()));
}

void watchForVanishedPeer(qintptr tcpSocket)
{
    for (const auto& [option, value] :
         {std::pair{TCP_KEEPIDLE, 30}, {TCP_KEEPINTVL, 10}, {TCP_USER_TIMEOUT, 60'000}})
        ::setsockopt(static_cast<int>(tcpSocket), IPPROTO_TCP, option, &value, sizeof value);
}

void endSending(qintptr socket)
{
    ::shutdown(static_cast<int>(socket), SHUT_WR);
}

bool tryLock(const File& file, LockKind kind)
{
    return ::flock(file.descriptor(), (kind == LockKind::Shared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0;
}

} // namespace countersign
