#pragma once

#include "gateway/Addresses.h"
#include "http/Proxy.h"

#include <QSet>

#include <mutex>

namespace countersign {

/// How one request travels.
struct Route {
    Addresses pinned; ///< The server's, as checked. Empty only if the proxy is to be given its name.
    Proxy proxy; ///< It has no address if the server is dialled directly.
    Addresses proxyAddresses;
};

/// Holds each request to the address rules, whether it goes directly or through a proxy. Safe on any thread.
class Router {
public:
    Router(Resolver resolve, Result<Proxy> proxy);

    Result<Route> routeTo(const Url& url, const std::vector<NetworkRule>& rules, Addresses own);

private:
    Result<Addresses> lookUp(const Url& url, bool proxyMayInstead);

    Resolver m_resolve;
    Result<Proxy> m_proxy;
    std::mutex m_mutex;
    QSet<QString> m_unknownNames; ///< Not asked for again, since a resolver may take seconds to give up.
};

} // namespace countersign
