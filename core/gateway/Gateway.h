#pragma once

#include "gateway/Credentials.h"
#include "gateway/Masker.h"
#include "gateway/Pace.h"
#include "gateway/Transport.h"

namespace countersign {

/// What a task may do on the network at one moment.
struct Permit {
    std::vector<NetworkRule> rules; ///< Its contract's, and its policy's as that now stands. Each must agree.
    std::vector<Credential> credentials;
    QStringList portals; ///< Origins whose forms may be sent later. Their cookies are kept for that.

    Result<> check(const QString& method, const Url& url) const;
    qint64 maxDownload() const;
};

/// One task's only door to the network. This is the enforcement point for its contract's `network` and
/// `credentials`. It follows no redirect, so each hop comes back as a request of its own. Safe on any thread.
class Gateway {
public:
    struct Setup {
        std::function<Result<Permit>()> permit; ///< Asked afresh for each request.
        Resolver resolve;
        QString authorities;
        std::stop_token stop;
        Result<Proxy> proxy;
    };

    Gateway(Outbound& outbound, Setup setup);

    /// Writes the body to `sink`, with secrets masked. An error that counts as a refusal means that nothing
    /// was sent.
    Result<WebResponse> fetch(WebRequest request, const ChunkSink& sink);
    /// The headers that would log this request in, for sending it later.
    Result<Headers> loginFor(const WebRequest& request);

    /// What is masked in its answers.
    QByteArrayList secrets() const { return m_keeper.toMask(); }

private:
    Setup m_setup;
    Pace m_pace;
    Keeper m_keeper;
    Maskers m_maskers;
    Router m_router;
    Transport m_transport;
};

} // namespace countersign
