#include "platform/LocalSocket.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

namespace countersign {

SocketAddress::SocketAddress(File folder)
    : m_folder(std::move(folder))
{
}

Result<SocketAddress> SocketAddress::in(const Home& home)
{
    return SocketAddress(TRY(File::open(home.path(), O_PATH | O_DIRECTORY)));
}

QString SocketAddress::name() const
{
    return QString("/proc/self/fd/%1/executor.socket").arg(m_folder.descriptor());
}

bool peerIsThisUser(qintptr socket)
{
    ucred peer = {};
    socklen_t size = sizeof peer;
    return ::getsockopt(static_cast<int>(socket), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0
           && peer.uid == ::geteuid();
}

} // namespace countersign
