#include "executor/access/Access.h"
#include "executor/handlers/Handlers.h"
#include "policy/PolicyText.h"

#include <QTimer>

namespace countersign::handle {
namespace {

ListTools::Reply toolsOnOffer(const CachedStore& store, const Principal& requester)
{
    ListTools::Reply page;
    QSet<QString> names;
    for (const auto& [policy, connector] : connectorsFor(store, requester)) {
        for (const QString& tool : connector.tools.all()) {
            const auto definition = acceptedDefinition(store, policy.tenant, connector, tool);
            if (const QString name = offeredToolName(connector.name, tool);
                definition && !names.contains(name)) {
                names.insert(name);
                page.items.push_back(
                    {policy.name, connector.name, connector.tools.writes.contains(tool), *definition});
            }
        }
    }
    return page;
}

/// A server that no policy has yet, held to the rules that a policy's would be.
Result<Endpoint> endpointToTry(const Request& request, const QString& tenant, const ProbeServer& server)
{
    TRY(requireRole(request.caller, Role::Admin, tenant));
    PolicyText trial = referenced(PolicyText::of(
        "name = \"trial\"\npurpose.result = \"A trial\"\n[connectors.trial]\nreads = \"any\"\n"));
    trial = TRY(trial.with({"tenant"}, tenant));
    const QMap<QString, QString> keys{
        {"server", server.server}, {"secret", server.secret}, {"secret_header", server.secretHeader}};
    for (const auto& [key, value] : keys.asKeyValueRange()) {
        if (!value.isEmpty())
            trial = TRY(trial.with({"connectors", "trial", key}, value));
    }
    for (const auto& [name, value] : server.headers.asKeyValueRange())
        trial = TRY(trial.with({"connectors", "trial", "headers", name}, value));
    return request.executor.tokens.endpointOf(tenant, TRY(Policy::parse(trial.text())).effects.at(0));
}

} // namespace

Result<> listTools(const Request& request, const ListTools&, const Respond<ListTools::Reply>& respond)
{
    // Past this, a server's tools are listed as they were last seen.
    constexpr Duration kListingPatience = 3s;
    const CachedStore& store = request.store();
    const auto answer = [&store, respond, caller = request.caller.id, isDone = std::make_shared<bool>()] {
        if (!std::exchange(*isDone, true))
            respond(guardStore([&]() -> Result<ListTools::Reply> {
                return toolsOnOffer(store, referenced(store.principal(caller)));
            }));
    };
    std::vector<UsableConnector> connectors = connectorsFor(store, request.caller);
    std::erase_if(connectors, [&](const UsableConnector& each) {
        return !store.checkNotPaused(each.policy.tenant, each.policy.name);
    });
    // A subscriber asks at every change in its tenant, which servers must neither pay for nor learn of.
    if (connectors.empty() || request.peer.isSubscribed) {
        answer();
        return {};
    }
    const auto timer = std::make_shared<QTimer>();
    timer->callOnTimeout(answer);
    timer->start(kListingPatience);
    const auto unanswered = std::make_shared<size_t>(connectors.size());
    for (const auto& [policy, connector] : connectors) {
        request.executor.toolRegistry.refresh(policy.tenant, connector,
                                              [timer, unanswered, answer](const Result<>&) {
                                                  if (--*unanswered == 0)
                                                      answer();
                                              });
    }
    return {};
}

Result<> callTool(const Request& request, const CallTool& asked, const Respond<CallOutcome>& respond)
{
    return request.executor.toolCalls.call({request.caller.id, asked.name, request.body, asked.task},
                                           respond);
}

Result<> probeServer(const Request& request, const Signed<ProbeServer>& change,
                     const Respond<ProbeServer::Reply>& respond)
{
    const Endpoint server = TRY(endpointToTry(request, change.tenant(), change));
    change.commit(request.store(), "connector.probed", {{"secret", change.secret}}, [](Store::Writer&) {});
    request.executor.chores.run(
        change.tenant(),
        [server,
         &outbound = request.executor.outbound](const std::stop_token& stop) -> Result<ProbeServer::Reply> {
            return ProbeServer::Reply{TRY(listToolsAt(outbound, server, stop))};
        },
        respond);
    return {};
}

Result<ListPage<ToolChange>> listToolChanges(const Request& request, const ListToolChanges&)
{
    ListToolChanges::Reply page;
    for (const QString& tenant : request.caller.tenants()) {
        if (request.caller.holds(Role::Admin, tenant))
            std::ranges::copy(toolChangesIn(request.store(), tenant), std::back_inserter(page.items));
    }
    return page;
}

Result<Nothing> acceptTool(const Request& request, const Signed<AcceptTool>& change)
{
    TRY(requireRole(request.caller, Role::Admin, change.tenant()));
    const auto record = request.store().tool(change.id);
    if (!record || record->tenant != change.tenant() || !record->changed)
        return noSuch("change of a tool", change.id);
    if (record->changed->digest() != change.definition)
        return fail(ErrorCode::Conflict, "The server has changed this tool again. Look at it once more.");
    const ToolRecord accepted{record->id, record->tenant, *record->changed, {}, record->noticed};
    const QString name = accepted.accepted.name.isEmpty() ? record->accepted.name : accepted.accepted.name;
    change.commit(request.store(), "tool.accepted", {{"tool", name}, {"definition", change.definition.hex()}},
                  [&](Store::Writer& writer) { writer.put(accepted); });
    return Nothing();
}

Result<> beginSignIn(const Request& request, const BeginSignIn& asked, const Respond<SignInOffer>& respond)
{
    const FindSignIn job{TRY(endpointToTry(request, asked.tenant, {asked.server})).request, asked.redirect,
                         asked.clientId};
    request.store().commit({"connector.sign_in", asked.tenant, request.caller.name});
    request.executor.chores.run(
        asked.tenant,
        [job, &outbound = request.executor.outbound](const std::stop_token& stop) -> Result<SignInOffer> {
            return TRY(outbound.start(patienceWithServer(job.request.effect, stop)))->ask(job);
        },
        respond);
    return {};
}

Result<> finishSignIn(const Request& request, const FinishSignIn& asked, const Respond<OAuthGrant>& respond)
{
    const RequestTokens job{TRY(endpointToTry(request, asked.tenant, {asked.grant.tokenEndpoint})).request,
                            asked.grant,
                            asked.answer.code.isEmpty() ? std::nullopt : std::optional(asked.answer)};
    request.executor.chores.run(
        asked.tenant,
        [job, &outbound = request.executor.outbound](const std::stop_token& stop) {
            return withNewTokens(outbound, job, stop);
        },
        respond);
    return {};
}

} // namespace countersign::handle
