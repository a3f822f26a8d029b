#include "executor/team/Datagram.h"

#include "platform/File.h"

#include <QFile>

#include <sys/socket.h>
#include <sys/un.h>

namespace countersign {

int sendDatagram(const QString& socket, const QByteArray& message)
{
    sockaddr_un address{.sun_family = AF_UNIX};
    const QByteArray name = QFile::encodeName(socket);
    if (name.isEmpty() || name.size() >= std::ssize(address.sun_path))
        return ENAMETOOLONG;
    std::ranges::copy(name, std::begin(address.sun_path));
    if (name.startsWith('@'))
        address.sun_path[0] = '\0';
    const File sender(::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    const ssize_t sent = ::sendto(sender.descriptor(), message.constData(), message.size(), MSG_NOSIGNAL,
                                  reinterpret_cast<const sockaddr*>(&address),
                                  offsetof(sockaddr_un, sun_path) + name.size());
    return sent < 0 ? errno : 0;
}

} // namespace countersign
