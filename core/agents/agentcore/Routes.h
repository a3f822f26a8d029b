#pragma once

#include "agents/Arguments.h"
#include "agents/agentcore/AgentCoreService.h"
#include "agents/serving/HttpWire.h"
#include "api/Sessions.h"
#include "operations/RemoteSession.h"

namespace countersign::agentcore {

using serving::Wire;

/// Code interpreters and browsers have the same routes, under different names.
struct Kind {
    const char* collection;
    const char* prefix; ///< Of its fields' names.
    const char* arnType;
    const char* builtInId;
    const char* sessionHeader;
    const char* tool; ///< That a policy must allow.
    qint64 usualLifeSeconds;

    QString field(const char* suffix) const { return QString(prefix) + suffix; }
};
inline constexpr Kind kInterpreter{"code-interpreters",
                                   "codeInterpreter",
                                   "code-interpreter",
                                   "aws.codeinterpreter.v1",
                                   "x-amzn-code-interpreter-session-id",
                                   "code",
                                   900};
inline constexpr Kind kBrowser{
    "browsers", "browser", "browser", "aws.browser.v1", "x-amzn-browser-session-id", "browser", 3600};

/// A request whose signature holds.
struct Call {
    Service& service;
    Client& client;
    Wire& wire;
    const Request& request;
    QString region;
    const Kind& kind;
    QString identifier; ///< Of the interpreter or browser in its path.
    Arguments body;

    /// The same for each try of one call. Empty if the client sends none.
    QByteArray invocationId() const { return request.headers.value("amz-sdk-invocation-id"); }
};

/// A task that this API opened.
struct AgentSession {
    SessionView task;

    QString taskId() const { return task.task; }
    /// AWS's ids have no hyphens.
    QString id() const { return taskId().remove('-'); }
    bool isOpen() const { return task.state == TaskState::Running; }
};

/// Answers on the wire, which is given up if it becomes an automation stream. Returns whether it is still
/// HTTP.
bool route(Service& service, Wire& wire, const Request& request, const QString& region);

// Policies, as interpreters and browsers.
Result<PolicyView> policyOf(const Call& call);
Result<Response> listResources(const Call& call);
Result<Response> getResource(const Call& call);
Result<Response> refuseChange(const Call& call);

Result<AgentSession> openSession(const Call& call, const Arguments& options);
/// Only one that belongs to the call's interpreter or browser.
Result<AgentSession> findSession(const Call& call, const QString& id);
Result<AgentSession> findOpenSession(const Call& call, const QString& id);
/// The fields that every answer about a session has.
QJsonObject namesOf(const Call& call, const AgentSession& session);
Result<Response> startSession(const Call& call);
Result<Response> getSession(const Call& call);
Result<Response> listSessions(const Call& call);
Result<Response> stopSession(const Call& call);

Result<Response> invokeTool(const Call& call);

Result<Response> invokeBrowser(const Call& call);
QJsonObject streamsOf(const Call& call, const AgentSession& session);
Result<Response> updateStream(const Call& call);
/// Relays the DevTools protocol until either side ends it. After an error, the wire has not been touched.
Result<> serveAutomation(const Call& call, const QString& sessionId);

} // namespace countersign::agentcore
