#include "executor/connectors/ToolCalls.h"

#include "base/JsonFields.h"
#include "executor/access/Access.h"

namespace countersign {
namespace {

constexpr Duration kLedgerLife = 1h;
constexpr Duration kBetweenSweeps = 2min;

QString toolCalled(const EffectRule& connector, const QString& name)
{
    const QString tool = name.mid(offeredToolName(connector.name, {}).size());
    return offeredToolName(connector.name, tool) == name && connector.tools.all().contains(tool) ? tool
                                                                                                 : QString();
}

/// A running task gains nothing from a new version of its policy.
bool contractAllows(const Policy& terms, const EffectRule& connector, const QString& tool)
{
    const EffectRule* frozen = terms.effect(connector.name);
    return frozen && frozen->to == connector.to
           && (connector.tools.reads.contains(tool) ? frozen->tools.reads : frozen->tools.writes)
                  .contains(tool);
}

} // namespace

std::vector<UsableConnector> connectorsFor(const CachedStore& store, const Principal& requester)
{
    std::vector<UsableConnector> usable;
    for (const QString& tenant : requester.tenants()) {
        for (const PolicyRecord& policy : store.currentPolicies(tenant)) {
            const Policy rules = store.parsed(policy);
            for (const EffectRule& effect : rules.effects) {
                if (effect.isConnector() && checkRequester(rules, requester))
                    usable.push_back({policy, effect});
            }
        }
    }
    return usable;
}

ToolCalls::ToolCalls(CachedStore& store, Outbound& outbound, Tokens& tokens, ToolRegistry& registry,
                     Sessions& sessions, Runner& runner)
    : m_store(store)
    , m_outbound(outbound)
    , m_tokens(tokens)
    , m_registry(registry)
    , m_sessions(sessions)
    , m_runner(runner)
{
    m_sweeping.callOnTimeout([this] { sweep(); });
    m_sweeping.start(kBetweenSweeps);
    runner.onToolCall([this](const TaskRecord& task, const Frame& frame, const Answer& answer) {
        const Done done = [answer](const Result<CallOutcome>& outcome) {
            answer(outcome.map(
                [](const CallOutcome& made) { return CallResult{encodeObject(made), made.result}; }));
        };
        const ToolCall asked{task.requesterId, frame.text("name"), frame.text("arguments").toUtf8(), task.id,
                             true};
        if (const auto begun = guardStore([&] { return call(asked, done); }); !begun)
            done(Failure(begun.error()));
    });
}

Result<ToolCalls::Plan> ToolCalls::planOf(const ToolCall& asked) const
{
    const Principal requester = referenced(m_store.principal(asked.requesterId));
    std::vector<std::shared_ptr<LiveTask>> tasks = m_runner.runningFor(requester.id);
    std::erase_if(tasks, [&](const std::shared_ptr<LiveTask>& live) {
        return (!asked.task.isEmpty() && live->task.id != asked.task)
               || (!asked.isByCode && (!live->task.isSession() || live->task.isRealRun()));
    });
    if (!asked.task.isEmpty() && tasks.empty())
        return noSuch("open session of yours", asked.task);

    std::optional<Plan> best;
    for (const UsableConnector& connector : connectorsFor(m_store, requester)) {
        const QString tool = toolCalled(connector.rule, asked.name);
        const auto isUnderIt = [&](const std::shared_ptr<LiveTask>& live) {
            return live->task.tenant == connector.policy.tenant && live->task.policy == connector.policy.name
                   && contractAllows(live->terms, connector.rule, tool);
        };
        if (tool.isEmpty())
            continue;
        const Plan plan{connector, tool, connector.rule.tools.writes.contains(tool),
                        std::ranges::count_if(tasks, isUnderIt) == 1 ? *std::ranges::find_if(tasks, isUnderIt)
                                                                     : nullptr};
        if (best ? plan.task && !best->task : plan.task || asked.task.isEmpty())
            best = plan;
    }
    if (!best)
        return fail(ErrorCode::TaskNotPermitted,
                    QString(asked.task.isEmpty() ? "No policy of yours offers a tool \"%1\"."
                                                 : "That task's policy does not offer it a tool \"%1\".")
                        .arg(asked.name.left(160)));
    TRY(m_store.checkNotPaused(best->connector.policy.tenant, best->connector.policy.name));
    // What a requester writes is not made up, so it belongs to neither a rehearsal nor a run that they cannot
    // see.
    if (best->writes && !asked.isByCode && best->task && best->task->task.isRehearsal())
        best->task.reset();
    return *best;
}

Result<> ToolCalls::call(ToolCall asked, const Done& done)
{
    if (asked.arguments.isEmpty())
        asked.arguments = "{}";
    if (asked.arguments.size() > kMaxFieldsBytes)
        return fail(ErrorCode::InputInvalid,
                    QString("A call's arguments can have %1 at most.").arg(describeSize(kMaxFieldsBytes)));
    const Plan plan = TRY(planOf(asked));
    const auto& [policy, rule] = plan.connector;
    if (const auto known = plan.definitionIn(m_store); known && !plan.writes) {
        m_registry.refreshIfStale(policy.tenant, rule);
        return carryOut(asked, plan, *known, done);
    }
    m_registry.refresh(policy.tenant, rule, [=, this](const Result<>& listed) {
        const auto begun = guardStore([&]() -> Result<> {
            TRY(listed);
            const Plan latest = TRY(planOf(asked)); // Anything may have changed meanwhile.
            return carryOut(asked, latest, TRY(latest.definitionIn(m_store)), done);
        });
        if (!begun)
            done(Failure(begun.error()));
    });
    return {};
}

Result<ToolDefinition> ToolCalls::Plan::definitionIn(const Store& store) const
{
    return acceptedDefinition(store, connector.policy.tenant, connector.rule, tool);
}

Result<> ToolCalls::carryOut(const ToolCall& asked, const Plan& plan, const ToolDefinition& tool,
                             const Done& done)
{
    const std::shared_ptr<LiveTask> live
        = plan.task ? plan.task : TRY(ledgerFor(asked.requesterId, plan.connector));
    if (!plan.writes)
        return read(asked, plan, live, done);
    return write(asked,
                 {.effect = plan.connector.rule.name,
                  .tool = tool.name,
                  .definition = tool.digest(),
                  .schema = tool.inputSchema},
                 *live, done);
}

Result<> ToolCalls::read(const ToolCall& asked, const Plan& plan, const std::shared_ptr<LiveTask>& live,
                         const Done& done)
{
    const TaskRecord& task = live->task;
    const Endpoint server = TRY(m_tokens.endpointOf(task.tenant, plan.connector.rule));
    std::vector tasks{live};
    if (const LiveSession* real
        = !asked.isByCode && task.isRehearsal() ? m_sessions.find(task.realRun) : nullptr)
        tasks.push_back(real->live);
    Reader& reader = m_readers[task.id + ' ' + plan.connector.rule.name];
    if (!reader.reads)
        reader.reads = std::make_shared<ToolReads>(m_outbound);
    reader.wasUsed = true;
    m_workers.run(
        // A real run's are apart, so that their number holds up nothing that a requester sees.
        QStringList{task.tenant, plan.connector.rule.to, task.isRealRun() ? "real" : ""}.join(' '),
        [=, tool = plan.tool, reads = reader.reads, &sessions = m_sessions](const std::stop_token& shutdown) {
            std::stop_source stop;
            const auto halt = [&] { stop.request_stop(); };
            const std::stop_callback onShutdown(shutdown, halt);
            const std::stop_callback onCancel(live->cancellation.get_token(), halt);
            reads->read(server, tool, asked.arguments, tasks, stop.get_token(),
                        [&](const Result<CallOutcome>& outcome) {
                            sessions.onMainThread([done, outcome] { done(outcome); });
                        });
            return Nothing();
        },
        [](Nothing) {});
    return {};
}

Result<> ToolCalls::write(const ToolCall& asked, const ActionTerms& terms, const LiveTask& live,
                          const Done& done)
{
    const TaskRecord& task = live.task;
    const Runner::StoreWork store = [=](const Blobs& blobs, const std::stop_token&) -> Result<StoredOutput> {
        return StoredOutput{.name = asked.name + ".call",
                            .digest = TRY(blobs.put(asked.arguments)),
                            .size = asked.arguments.size(),
                            .action = terms};
    };
    const auto record = [this, task](const StoredOutput& output) -> Result<CallOutcome> {
        return CallOutcome{TRY(m_runner.holdAction(task.id, output)), {}, task.isSession()};
    };
    if (task.isRealRun()) {
        m_runner.storeRealFile(task.tenant, store, record, done);
        return {};
    }
    TRY(m_runner.checkRoom(task.tenant));
    return m_runner.storeFile(task.tenant, store, record, done);
}

Result<std::shared_ptr<LiveTask>> ToolCalls::ledgerFor(const QString& requesterId,
                                                       const UsableConnector& connector)
{
    constexpr Duration kTimeForCall = 5min;
    const PolicyRecord& policy = connector.policy;
    const QString key = QStringList{requesterId, policy.tenant, policy.name, connector.rule.name}.join(' ');
    if (const auto found = m_ledgers.find(key); found != m_ledgers.end()) {
        const LiveTask& live = *found->second;
        if (live.task.policyVersion == policy.version && live.task.expires - m_store.now() > kTimeForCall
            && !live.isHalfFull())
            return found->second;
    }
    TRY(m_runner.checkRoom(policy.tenant));
    TaskRecord task
        = TaskRecord::runningNothing(policy, referenced(m_store.principal(requesterId)), m_store.now());
    task.title = "Calls to " + connector.rule.name;
    task.expires = task.created + kLedgerLife;
    m_store.commit({"task.calls_began",
                    task.tenant,
                    task.requester,
                    {{"task", task.id}, {"policy", task.policy}, {"connector", connector.rule.name}}},
                   [&](Store::Writer& writer) { writer.put(task); });
    return m_ledgers[key] = m_runner.liveTaskOf(task, m_store.parsed(policy));
}

void ToolCalls::sweep()
{
    std::erase_if(m_ledgers, [](const auto& each) { return each.second->lifeLeft() <= 0ms; });
    std::erase_if(m_readers, [](const auto& each) { return !each.second.wasUsed; });
    for (auto& [key, reader] : m_readers)
        reader.wasUsed = false;
}

void ToolCalls::halt(const PauseRecord& pause)
{
    std::erase_if(m_ledgers, [&](const auto& each) {
        LiveTask& live = *each.second;
        return pause.covers(live.task.tenant, live.task.policy) && live.cancellation.request_stop();
    });
}

void ToolCalls::stop()
{
    m_workers.stop();
    for (const auto& [key, live] : m_ledgers)
        guardInBackground([&, id = live->task.id] { m_runner.flushSteps(id); });
}

} // namespace countersign
