#include "executor/calls/Recorder.h"

#include "base/Json.h"
#include "executor/Workers.h"

#include <ranges>

namespace countersign {

namespace {

Event eventFor(const std::vector<StepRecord>& steps)
{
    Hasher hasher;
    qint64 refused = 0;
    for (const StepRecord& step : steps) {
        hasher.add(compactJson(QJsonObject::fromVariantMap(step.toRow())));
        refused += step.state == StepState::Refused && step.kind != StepKind::Background ? 1 : 0;
    }
    return {"task.recorded",
            steps.front().tenant,
            {},
            {{"task", steps.front().task},
             {"steps", qint64{std::ssize(steps)}},
             {"refused", refused},
             {"withheld", qint64{std::ranges::count(steps, StepState::Withheld, &StepRecord::state)}},
             {"sha256", hasher.finish().hex()}}};
}

} // namespace

Recorder::Recorder(Ledger& ledger)
    : m_ledger(ledger)
{
    m_timer.setSingleShot(true);
    m_timer.setInterval(400ms);
    m_timer.callOnTimeout([this] { guardInBackground([this] { flush(); }); });
}

void Recorder::add(StepRecord step)
{
    const std::scoped_lock lock(m_mutex);
    if (m_waiting.empty())
        QMetaObject::invokeMethod(&m_timer, qOverload<>(&QTimer::start), Qt::QueuedConnection);
    m_waiting[step.task].push_back(std::move(step));
}

void Recorder::flush()
{
    std::unique_lock lock(m_mutex);
    const auto batches = std::exchange(m_waiting, {});
    lock.unlock();
    for (const std::vector<StepRecord>& steps : batches | std::views::values)
        m_ledger.commit(eventFor(steps), [&](Store::Writer& writer) {
            for (const StepRecord& step : steps)
                writer.add(step);
        });
}

} // namespace countersign
