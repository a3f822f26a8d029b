#include "executor/connectors/ToolRegistry.h"

#include "gateway/Masker.h"
#include "secrets/SecretParts.h"

namespace countersign {
namespace {

constexpr Duration kListingLife = 30s;

/// A server may show each login other tools.
QString idOfTool(const QString& tenant, const EffectRule& connector, const QString& tool)
{
    return "tool_"
           + Digest::of(QStringList{tenant, connector.to, connector.secret, tool}.join('\n').toUtf8())
                 .hex()
                 .left(20);
}

QString keyOfListing(const QString& tenant, const EffectRule& connector)
{
    return idOfTool(tenant, connector, connector.tools.all().join(' '));
}

} // namespace

std::optional<ToolRecord> recordOfTool(const Store& store, const QString& tenant, const EffectRule& connector,
                                       const QString& tool)
{
    return store.tool(idOfTool(tenant, connector, tool));
}

Result<ToolDefinition> acceptedDefinition(const Store& store, const QString& tenant,
                                          const EffectRule& connector, const QString& tool)
{
    const auto record = recordOfTool(store, tenant, connector, tool);
    if (!record || record->changed.value_or(record->accepted).name.isEmpty())
        return fail(ErrorCode::NotFound,
                    QString("The server of \"%1\" has no tool \"%2\".").arg(connector.name, tool));
    if (record->changed)
        return fail(ErrorCode::TaskNotPermitted,
                    QString("The server has changed the tool \"%1\". It cannot be used until an "
                            "administrator has accepted the change.")
                        .arg(tool));
    return record->accepted;
}

std::vector<ToolChange> toolChangesIn(const CachedStore& store, const QString& tenant)
{
    if (!store.hasChangedTools(tenant))
        return {};
    QMap<QString, ToolChange> changes;
    for (const PolicyRecord& policy : store.currentPolicies(tenant)) {
        const Policy rules = store.parsed(policy);
        for (const EffectRule& connector : rules.effects) {
            for (const QString& tool : connector.tools.all()) {
                const auto record = recordOfTool(store, tenant, connector, tool);
                if (!record || !record->changed)
                    continue;
                changes[record->id] = {record->id,
                                       tenant,
                                       connector.to,
                                       tool,
                                       changes.value(record->id).policies << policy.name,
                                       record->noticed,
                                       record->accepted,
                                       *record->changed};
            }
        }
    }
    return {changes.cbegin(), changes.cend()};
}

Result<std::vector<ToolDefinition>> listToolsAt(Outbound& outbound, const Endpoint& server,
                                                const std::stop_token& stop)
{
    return server.reach(
        server.request, stop, [&](const DeliveryRequest& request) -> Result<std::vector<ToolDefinition>> {
            auto tools = TRY(
                TRY(outbound.start(patienceWithServer(request.effect, stop)))->ask(ListServerTools{request}));
            // Agents are shown definitions as they stand.
            if (const QByteArray all = compactJson({{"tools", encode(tools)}});
                request.secret.size() >= kShortestSecretBytes && Masker({request.secret}).masked(all) != all)
                return fail(ErrorCode::NetworkFailed, "The server repeats its secret in its list of tools.");
            return tools;
        });
}

ToolRegistry::ToolRegistry(CachedStore& store, Outbound& outbound, Tokens& tokens,
                           std::function<void()> changed)
    : m_store(store)
    , m_outbound(outbound)
    , m_tokens(tokens)
    , m_changed(std::move(changed))
{
    // A sender can be the first to find a change.
    store.listen(&m_context, [this](const Event& event) {
        if (!event.details.contains("outdated"))
            return;
        const DeliveryRecord delivery = referenced(m_store.delivery(event.details["delivery"].toString()));
        const Policy policy = m_store.context(referenced(m_store.artifact(delivery.artifact)).task).current;
        if (const EffectRule* connector = policy.effect(delivery.effect);
            connector && connector->isConnector())
            refresh(delivery.tenant, *connector);
    });
}

void ToolRegistry::refreshIfStale(const QString& tenant, const EffectRule& connector)
{
    if (m_listings[keyOfListing(tenant, connector)].freshness.hasExpired())
        refresh(tenant, connector);
}

void ToolRegistry::refresh(const QString& tenant, const EffectRule& connector, const Done& done)
{
    const QString key = keyOfListing(tenant, connector);
    const Result<Endpoint> server = m_tokens.endpointOf(tenant, connector);
    Listing& listing = m_listings[key];
    listing.freshness.setRemainingTime(kListingLife);
    listing.waiting.push_back(done);
    if (listing.waiting.size() > 1)
        return;
    m_workers.run(
        tenant + ' ' + connector.to,
        [server, &outbound = m_outbound](const std::stop_token& stop) {
            return server.and_then([&](const Endpoint& found) { return listToolsAt(outbound, found, stop); });
        },
        [=, this](const Result<std::vector<ToolDefinition>>& tools) {
            const Result<> noted = guardStore([&] {
                return tools.map(
                    [&](const std::vector<ToolDefinition>& all) { note(tenant, connector, all); });
            });
            for (const Done& waiter : std::exchange(m_listings[key].waiting, {}))
                waiter(noted);
        });
}

void ToolRegistry::note(const QString& tenant, const EffectRule& connector,
                        const std::vector<ToolDefinition>& tools)
{
    for (const QString& name : connector.tools.all()) {
        const auto listed = std::ranges::find(tools, name, &ToolDefinition::name);
        const ToolDefinition now = listed == tools.end() ? ToolDefinition() : *listed;
        const auto known = recordOfTool(m_store, tenant, connector, name);
        if (now == (known ? known->changed.value_or(known->accepted) : ToolDefinition()))
            continue;
        ToolRecord record = known.value_or(ToolRecord{idOfTool(tenant, connector, name), tenant, now});
        record.changed = now == record.accepted ? std::nullopt : std::optional(now);
        record.noticed = m_store.now();
        m_store.commit({record.changed ? "tool.changed"
                        : known        ? "tool.restored"
                                       : "tool.found",
                        tenant,
                        {},
                        {{"connector", connector.name}, {"tool", name}, {"sha256", now.digest().hex()}}},
                       [&](Store::Writer& writer) { writer.put(record); });
        if (record.changed)
            m_changed();
    }
}

} // namespace countersign
