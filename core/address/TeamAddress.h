#pragma once

#include "base/Digest.h"

#include <optional>

namespace countersign {

/// Where a team's executor listens, and how it is told from an impostor.
struct TeamAddress {
    static constexpr quint16 kUsualPort = 7431;
    static constexpr const char* kScheme = "countersign://";

    QString host;
    quint16 port = kUsualPort;
    /// Of its TLS key. With none, an authority that this machine trusts must have certified the host.
    std::optional<Digest> pin;

    /// `countersign://HOST[:PORT][/pin/BASE64URL]`. The scheme may be left out.
    static Result<TeamAddress> parse(const QString& text);
    QString text() const;
    QString hostAndPort() const;
    bool operator==(const TeamAddress&) const = default;
};

} // namespace countersign
