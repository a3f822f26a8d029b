#include "agents/agentcore/Routes.h"

#include <QRegularExpression>

namespace countersign::agentcore {
namespace {

/// AWS's names allow less than a policy's do.
QString resourceNameOf(const PolicyView& policy)
{
    static const QRegularExpression other("[^A-Za-z0-9_]");
    const QString name = QString(policy.name).replace(other, "_");
    return (name.front().isLetter() ? name : 'p' + name).left(48);
}

QString customIdOf(const PolicyView& policy)
{
    return resourceNameOf(policy) + '-' + Digest::of(policy.id.toUtf8()).hex().left(10);
}

bool allowsKind(const PolicyView& policy, const Kind& kind)
{
    return policy.allows.tools.contains(kind.tool);
}

QJsonObject describeResource(const Call& call, const PolicyView& policy, const QString& id)
{
    const Kind& kind = call.kind;
    const bool isBuiltIn = id == kind.builtInId;
    const QString owner
        = isBuiltIn ? QString("aws:") + kind.arnType : QString("000000000000:%1-custom").arg(kind.arnType);
    const bool isClosed = policy.network.isEmpty() && &kind == &kInterpreter;
    return {{kind.field("Id"), id},
            {kind.field("Arn"), QString("arn:aws:bedrock-agentcore:%1:%2/%3").arg(call.region, owner, id)},
            {"name", resourceNameOf(policy)},
            {"description", policy.purpose},
            {"status", "READY"},
            {"networkConfiguration", QJsonObject{{"networkMode", isClosed ? "SANDBOX" : "PUBLIC"}}},
            {"createdAt", encode(policy.applied)},
            {"lastUpdatedAt", encode(policy.applied)}};
}

Result<qint64> countIn(const Call& call, const QString& name, qint64 least, qint64 most, qint64 usual)
{
    const QString given = call.request.parameter(name);
    bool isNumber = false;
    const qint64 count = given.toLongLong(&isNumber);
    return given.isEmpty()
               ? usual
               : Arguments({{name, isNumber ? QJsonValue(count) : given}}).number(name, least, most);
}

} // namespace

Result<PolicyView> policyOf(const Call& call)
{
    if (call.identifier == call.kind.builtInId) {
        return ownPolicy(call.client, call.service.settings.builtInPolicy).map_error([](Error error) {
            if (error.code == ErrorCode::NotFound)
                error.message = "A built-in id stands for the policy that the server's --policy names. "
                                + error.message;
            return error;
        });
    }
    QStringList ids;
    for (const PolicyView& policy : TRY(call.client.list(ListPolicies()))) {
        if (!allowsKind(policy, call.kind))
            continue;
        if (customIdOf(policy) == call.identifier)
            return policy;
        ids << customIdOf(policy);
    }
    return fail(ErrorCode::NotFound, QString("There is no %1 with this id. This agent has: %2.")
                                         .arg(call.kind.arnType, ids.isEmpty() ? "none" : ids.join(", ")));
}

Result<Response> listResources(const Call& call)
{
    const qint64 count = TRY(countIn(call, "maxResults", 1, 100, 10));
    const qint64 start = TRY(countIn(call, "nextToken", 0, 1'000'000, 0));
    const QString type = call.request.parameter("type");
    if (!type.isEmpty())
        TRY(Arguments({{"type", type}}).choice("type", {"SYSTEM", "CUSTOM"}));

    QList<QJsonObject> all;
    const std::vector<PolicyView> policies = TRY(call.client.list(ListPolicies()));
    const auto builtIn = ownPolicy(call.client, policies, call.service.settings.builtInPolicy);
    if (type != "CUSTOM" && builtIn && allowsKind(*builtIn, call.kind))
        all << describeResource(call, *builtIn, call.kind.builtInId);
    for (const PolicyView& policy : policies) {
        if (type != "SYSTEM" && allowsKind(policy, call.kind))
            all << describeResource(call, policy, customIdOf(policy));
    }
    QJsonArray summaries;
    for (const QJsonObject& summary : all.mid(start, count))
        summaries.append(summary);
    QJsonObject page{{call.kind.field("Summaries"), summaries}};
    if (start + count < all.size())
        page["nextToken"] = QString::number(start + count);
    return Response::of(page);
}

Result<Response> getResource(const Call& call)
{
    const PolicyView policy = TRY(policyOf(call));
    if (!allowsKind(policy, call.kind))
        return fail(
            ErrorCode::NotFound,
            QString("The policy %1 does not allow the tool \"%2\".").arg(policy.name, call.kind.tool));
    return Response::of(describeResource(call, policy, call.identifier));
}

Result<Response> refuseChange(const Call& call)
{
    return fail(ErrorCode::TaskNotPermitted,
                QString("Each %1 here is a policy, which only an administrator can create or remove. List "
                        "them, and use one of their ids.")
                    .arg(call.kind.arnType));
}

} // namespace countersign::agentcore
