#include "executor/workflow/Scheduler.h"

#include "executor/access/Access.h"

namespace countersign {

Result<> startComparison(const CachedStore& store, Runner& runner, const Principal& requester,
                         const RunComparison& asked, const Uploads& uploads, const TaskAsker& asker)
{
    const PolicyRecord policy
        = TRY(findPolicy(store, requester, asked.settings.policy, asked.settings.tenant));
    TRY(checkPermitted(store.parsed(policy), requester));
    const ComparisonJob job = TRY(asked.settings.jobUnder(store.parsed(policy), asked.name));
    return runner.start({.requester = requester,
                         .policy = policy,
                         .uploads = uploads,
                         .supersedes = asked.supersedes,
                         .comparison = job,
                         .title = asked.title},
                        asker);
}

Scheduler::Scheduler(CachedStore& store, Runner& runner)
    : m_store(store)
    , m_runner(runner)
{
    m_timer.setSingleShot(true);
    m_timer.callOnTimeout([this] { guardInBackground([this] { review(); }); });
}

void Scheduler::review()
{
    if (m_runner.isDraining()) // What falls due now is run by the next executor.
        return;
    for (const ComparisonRecord& saved : m_store.scheduledComparisons()) {
        if (saved.due <= m_store.now())
            run(saved);
    }
    // A timer stands still while the machine sleeps, so it is never set for long.
    if (const auto scheduled = m_store.scheduledComparisons(); !scheduled.empty())
        m_timer.start(std::clamp(scheduled.front().due - m_store.now(), Duration::zero(), kShortestInterval));
}

void Scheduler::run(ComparisonRecord saved)
{
    const Principal owner = referenced(m_store.principal(saved.ownerId));
    saved.due += saved.every * ((m_store.now() - saved.due) / saved.every + 1);
    if (!owner.tenants().contains(saved.tenant))
        saved.every = {};
    m_store.commit({"comparison.due", saved.tenant, {}, {{"comparison", saved.id}}},
                   [&](Store::Writer& writer) { writer.put(saved); });

    const auto started = [this, id = saved.id](const Result<QString>& task) { note(id, task); };
    if (const auto asked
        = startComparison(m_store, m_runner, owner, {saved.settings, {}, saved.name}, {}, {started});
        !asked)
        started(Failure(asked.error()));
}

void Scheduler::note(const QString& id, const Result<QString>& task)
{
    auto saved = m_store.comparison(id);
    if (!saved)
        return;
    saved->lastTask = task.value_or(saved->lastTask);
    saved->problem = task ? QString() : task.error().message;
    m_store.commit(task
                       ? Event{"comparison.started", saved->tenant, {}, {{"comparison", id}, {"task", *task}}}
                       : Event{"comparison.refused",
                               saved->tenant,
                               {},
                               {{"comparison", id}, {"code", nameOf(task.error().code)}}},
                   [&](Store::Writer& writer) { writer.put(*saved); });
}

} // namespace countersign
