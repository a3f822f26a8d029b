#pragma once

#include "platform/File.h"
#include "platform/Home.h"

namespace countersign {

/// The executor's socket in a home. Its name goes through an open descriptor, since the home's own path may
/// be longer than a socket's address can be.
class SocketAddress {
public:
    static Result<SocketAddress> in(const Home& home);
    QString name() const;

private:
    explicit SocketAddress(File folder);
    File m_folder;
};

/// Whether the other end of a local socket runs as this process's user.
bool peerIsThisUser(qintptr socket);

} // namespace countersign
