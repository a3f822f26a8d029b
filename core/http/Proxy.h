#pragma once

#include "address/Url.h"
#include "platform/Home.h"

#include <QStringList>

namespace countersign {

/// Its name in a home.
constexpr const char* kProxyFile = "proxy.toml";

/// A company's outbound proxy. It is only ever asked for tunnels, so it cannot repeat a request or answer one
/// from a cache, and its refusal is never taken for a server's.
struct Proxy {
    std::optional<Url> address; ///< With none, everything is reached directly.
    QString user;
    QString password;
    QStringList direct; ///< Names, `*.` names, IP addresses and subnets.
    bool resolvesNames = false; ///< Whether the gateway may hand it a name in place of a checked address.

    static Result<Proxy> parse(const QString& toml);
    /// A faulty file is an error, so that nothing goes round a proxy by mistake.
    static Result<Proxy> of(const Home& home);

    /// Whether the way to `url` is through this. `found` are its host's IP addresses, where those are known.
    bool carries(const Url& url, const QStringList& found = {}) const;
};

} // namespace countersign
