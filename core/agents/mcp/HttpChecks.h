#pragma once

#include "agents/mcp/Message.h"
#include "agents/serving/HttpMessages.h"

namespace countersign::mcp {

constexpr const char* kEndpointPath = "/mcp";

/// The error is the response to send.
template <class T = void>
using Admitted = tl::expected<T, serving::Response>;

serving::Response responseWith(int status, const QJsonObject& message);
[[nodiscard]] tl::unexpected<serving::Response> turnAway(int status, const QString& why);

enum class Scheme : std::uint8_t { Http, Https };

/// All that can be checked before the body is read: who sends it, from where, and what it is.
Admitted<> checkHead(const serving::Request& head, Scheme scheme, const QString& token);

/// Whether its headers or its body say that it is of a revision with no handshake.
bool isStateless(const serving::Request& request, const Message& message);
/// A proxy may have judged such a request by its headers, so they must say what its body does.
Answer<> checkMirroredHeaders(const serving::Request& request, const Message& message);

} // namespace countersign::mcp
