#include "agents/agentcore/Routes.h"
#include "policy/Contract.h"

#include <QRegularExpression>

namespace countersign::agentcore {
namespace {

constexpr qint64 kLongestLifeSeconds = 28'800;
constexpr qsizetype kMaxNameChars = 100;
constexpr qsizetype kIdPrefixChars = 4; // "task"

/// Each of these would widen or change what the policy has decided. To pass over one would mislead its
/// sender.
Result<> checkNothingUnsupported(const Arguments& options)
{
    for (const char* name : {"certificates", "filesystemConfigurations", "extensions", "profileConfiguration",
                             "proxyConfiguration", "enterprisePolicies"}) {
        // Compared with a bare QJsonObject, Qt 6.8 takes a value of any other type for an empty one.
        if (options.has(name) && options.json()[name] != QJsonValue(QJsonValue::Array)
            && options.json()[name] != QJsonValue(QJsonValue::Object))
            return fail(ErrorCode::Usage,
                        QString("Leave out \"%1\". Here, the policy decides what a session has.").arg(name));
    }
    return {};
}

/// The interpreter or browser, as a session's label names it.
QString ownerOf(const Call& call)
{
    return QString(call.kind.collection) + '/' + call.identifier;
}

/// What is said back to the client later. The executor keeps it with the task.
Result<QJsonObject> labelFor(const Call& call, const Arguments& options, const PolicyView& policy)
{
    const qint64 asked
        = TRY(options.number("sessionTimeoutSeconds", 1, kLongestLifeSeconds, call.kind.usualLifeSeconds));
    const qint64 allowed = std::max<qint64>(policy.allows.lifeSeconds, 1);
    QJsonObject told{{"sessionTimeoutSeconds", std::min(asked, allowed)}};
    if (options.has("name")) {
        const QString name = TRY(options.text("name"));
        if (name.isEmpty() || name.size() > kMaxNameChars)
            return fail(ErrorCode::Usage,
                        QString("\"name\" must have 1 to %1 characters.").arg(kMaxNameChars));
        told["name"] = name;
    }
    if (&call.kind == &kBrowser && options.has("viewPort")) {
        const Arguments view = TRY(options.object("viewPort"));
        const qint64 width = TRY(view.number("width", 320, 3840));
        const qint64 height = TRY(view.number("height", 240, 2160));
        told["viewPort"] = QJsonObject{{"width", width}, {"height", height}};
    }
    return QJsonObject{{"agentcore", ownerOf(call)}, {"told", told}};
}

bool belongsTo(const Call& call, const SessionView& task)
{
    return task.label["agentcore"] == ownerOf(call);
}

QJsonObject detailsOf(const Call& call, const AgentSession& session)
{
    QJsonObject json = namesOf(call, session);
    const QJsonObject told = session.task.label["told"].toObject();
    for (auto field = told.begin(); field != told.end(); ++field)
        json[field.key()] = *field;
    json["status"] = session.isOpen() ? "READY" : "TERMINATED";
    json["createdAt"] = encode(session.task.created);
    json["lastUpdatedAt"] = encode(session.task.ended.value_or(session.task.created));
    return json;
}

Response describedInFull(const Call& call, const AgentSession& session)
{
    QJsonObject json = detailsOf(call, session);
    if (&call.kind == &kBrowser)
        json["streams"] = streamsOf(call, session);
    return Response::of(json);
}

} // namespace

Result<AgentSession> openSession(const Call& call, const Arguments& options)
{
    TRY(checkNothingUnsupported(options));
    const PolicyView policy = TRY(policyOf(call));
    const QJsonObject label = TRY(labelFor(call, options, policy));
    const Narrowing narrowing{.expires = label["told"]["sessionTimeoutSeconds"].toInteger() * 1s};
    AgentSession session{TRY(call.client.ask(OpenSession{
        policy.under(), call.kind.tool, narrowing, {}, {}, label, label["told"]["name"].toString()}))};

    if (QJsonObject order = label["told"]["viewPort"].toObject(); !order.isEmpty()) {
        order["action"] = "resize";
        const RemoteSession opened(call.client, session.taskId());
        if (const auto resized = opened.browse(order); !resized) {
            std::ignore = opened.close();
            return Failure(resized.error());
        }
    }
    return session;
}

Result<AgentSession> findSession(const Call& call, const QString& id)
{
    static const QRegularExpression form(R"(\A[0-9a-zA-Z]{1,40}\z)");
    if (!form.match(id).hasMatch())
        return fail(ErrorCode::Usage, "Give a session id, of 1 to 40 letters and digits.");
    const auto task
        = call.client.ask(GetSession{QString(id.left(kIdPrefixChars) + '-' + id.mid(kIdPrefixChars))});
    if (task ? !belongsTo(call, *task) : task.error().code == ErrorCode::NotFound)
        return fail(ErrorCode::NotFound, QString("This %1 has no session %2.").arg(call.kind.arnType, id));
    return task.map([](const SessionView& found) { return AgentSession{found}; });
}

Result<AgentSession> findOpenSession(const Call& call, const QString& id)
{
    AgentSession session = TRY(findSession(call, id));
    if (session.isOpen())
        return session;
    const TaskView task = TRY(call.client.ask(GetTask{session.taskId()}));
    // LangChain's sandbox knows an ended session by ResourceNotFoundException, and by nothing else.
    return fail(ErrorCode::NotFound,
                (orEmpty(task.error).message + " The session has ended: start another.").trimmed());
}

QJsonObject namesOf(const Call& call, const AgentSession& session)
{
    return {{call.kind.field("Identifier"), call.identifier}, {"sessionId", session.id()}};
}

Result<Response> startSession(const Call& call)
{
    const QString token = TRY(call.body.text("clientToken", ""));
    return call.service.once.run(
        token.isEmpty() ? call.invocationId() : "token " + token.toUtf8(), call.request,
        IdempotencyCache::Failures::Forgotten,
        [&]() -> Result<Response> { return describedInFull(call, TRY(openSession(call, call.body))); });
}

Result<Response> getSession(const Call& call)
{
    return describedInFull(call, TRY(findSession(call, call.request.parameter("sessionId"))));
}

Result<Response> listSessions(const Call& call)
{
    const qint64 count = TRY(call.body.number("maxResults", 1, 100, 10));
    const QString status = TRY(call.body.choice("status", {"READY", "TERMINATED"}, ""));
    ListSessions query{.open = status == "READY"};
    if (const QString token = TRY(call.body.text("nextToken", "")); !token.isEmpty()) {
        const auto created = parseTime(token.section('/', 0, 0));
        if (!created)
            return fail(ErrorCode::Usage, "\"nextToken\" must be one that an earlier page gave.");
        query.after = Cursor{*created, token.section('/', 1)};
    }
    QJsonArray items;
    QJsonObject page;
    QString place;
    const auto take = [&](const SessionView& task) {
        const AgentSession session{task};
        if (!belongsTo(call, task) || (status == "TERMINATED" && session.isOpen()))
            return true;
        if (items.size() == count) {
            page["nextToken"] = place;
            return false;
        }
        items.append(detailsOf(call, session));
        place = formatTime(task.created) + '/' + session.taskId();
        return true;
    };
    TRY(call.client.forEach(query, take));
    page["items"] = items;
    return Response::of(page);
}

/// To stop one that has ended changes nothing, so a second try is safe.
Result<Response> stopSession(const Call& call)
{
    const AgentSession session = TRY(findSession(call, call.request.parameter("sessionId")));
    call.service.quiet.conclude(call.client, session.taskId());
    TRY(RemoteSession(call.client, session.taskId()).close());
    call.service.setStreamEnabled(session.taskId(), true);
    return Response::of(detailsOf(call, TRY(findSession(call, session.id()))));
}

} // namespace countersign::agentcore
