#pragma once

#include "api/ArtifactView.h"
#include "policy/OAuthGrant.h"

namespace countersign {

// Other MCP servers, whose tools policies let agents use.

struct OfferedTool {
    QString policy;
    QString connector;
    bool writes = false;
    ToolDefinition definition;
};
DESCRIBE(OfferedTool, policy, connector, writes, definition)

/// Those that the caller may call now.
struct ListTools {
    static constexpr const char* kName = "tool.list";
    using Reply = ListPage<OfferedTool>;
};
DESCRIBE(ListTools)

/// What came of a call: for a read its result, and for a write the artifact that waits.
struct CallOutcome {
    std::optional<ArtifactId> artifact;
    std::optional<QString> source; ///< The address by which a report of the task cites it.
    bool isInSession = false;
    QByteArray result; ///< The server's, as JSON.

    Frame toFrame() const;
    static Result<CallOutcome> fromFrame(const Frame& frame);
};
DESCRIBE_SOME(CallOutcome, artifact, source, isInSession)

/// Its body is the arguments, as JSON.
struct CallTool {
    static constexpr const char* kName = "tool.call";
    using Reply = CallOutcome;
    QString name; ///< Such as `tickets__search`.
    TaskId task; ///< The session to record it in. With none, the caller's only one under that policy, if any.
};
DESCRIBE(CallTool, name, task)

/// Asks a server for its tools, as a connector would. It is signed, since it sends a secret to an address.
struct ProbeServer {
    static constexpr Action kAction = Action::ProbeServer;
    using Reply = ListPage<ToolDefinition>;
    QString server;
    QString secret;
    QString secretHeader;
    QMap<QString, QString> headers;
};
DESCRIBE(ProbeServer, server, secret, secretHeader, headers)

/// A tool that its server now defines otherwise than when it was accepted. Until then, nobody can call it.
struct ToolChange {
    QString id;
    QString tenant;
    QString server;
    QString tool;
    QStringList policies;
    Time noticed;
    ToolDefinition before;
    ToolDefinition after;

    bool isWithdrawal() const { return after.name.isEmpty(); }
};
DESCRIBE(ToolChange, id, tenant, server, tool, policies, noticed, before, after)

struct ListToolChanges {
    static constexpr const char* kName = "connector.changes";
    using Reply = ListPage<ToolChange>;
};
DESCRIBE(ListToolChanges)

struct AcceptTool {
    static constexpr Action kAction = Action::AcceptTool;
    using Reply = Nothing;
    QString id;
    Digest definition; ///< The one that was shown.
};
DESCRIBE(AcceptTool, id, definition)

/// Finds where to sign in to a server, and registers there unless a client's id is given.
struct BeginSignIn {
    static constexpr const char* kName = "connector.sign_in";
    using Reply = SignInOffer;
    QString tenant;
    QString server;
    QString redirect;
    QString clientId;
};
DESCRIBE(BeginSignIn, tenant, server, redirect, clientId)

/// The reply is for its caller to store as a secret.
struct FinishSignIn {
    static constexpr const char* kName = "connector.signed_in";
    using Reply = OAuthGrant;
    QString tenant;
    OAuthGrant grant;
    SignInCode answer;
};
DESCRIBE(FinishSignIn, tenant, grant, answer)

} // namespace countersign
