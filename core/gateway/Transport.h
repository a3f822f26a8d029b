#pragma once

#include "gateway/Messages.h"
#include "gateway/Router.h"
#include "http/Curl.h"
#include "platform/File.h"

#include <mutex>
#include <stop_token>

namespace countersign {

/// Makes single HTTP exchanges through libcurl: only by the route that it is given, and following no
/// redirect. Connections are kept for reuse. Safe on any thread.
class Transport {
public:
    struct Listener {
        std::function<Result<>(WebResponse)> head; ///< Called once, before any of the body.
        ChunkSink body; ///< Decoded.
    };

    /// `authorities` is a PEM file that is trusted beside the system's certificates, if it exists.
    Transport(QString authorities, std::stop_token stop);

    /// Fails if the body was cut short, whatever has been heard of it.
    Result<> exchange(const WebRequest& request, const Route& route, const Listener& listener);

private:
    CurlHandle takeHandle();

    QString m_authorities;
    std::stop_token m_stop;
    std::mutex m_mutex;
    std::vector<CurlHandle> m_idle;
};

} // namespace countersign
