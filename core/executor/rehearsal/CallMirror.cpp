#include "executor/rehearsal/CallMirror.h"

#include "executor/Workers.h"
#include "executor/sessions/LiveSession.h"

namespace countersign {

namespace {

constexpr qint64 kMostBytesBehind = 256 * kMiB;
constexpr Duration kJobPatience = 1h; // Then it waits again.

} // namespace

CallMirror::CallMirror(LiveSession& real)
    : m_real(real)
{
    m_bell->mirror = this;
}

CallMirror::~CallMirror()
{
    const std::scoped_lock lock(m_bell->mutex);
    m_bell->mirror = nullptr;
}

void CallMirror::add(std::set<qint64> unfinished, Call call, qint64 bytes)
{
    m_bytes += bytes;
    if (m_bytes > kMostBytesBehind) {
        m_waiting.clear();
        m_real.cell->post(
            [](Cell&) { return fail(ErrorCode::LimitBusy, "It fell too far behind its rehearsal."); });
        return;
    }
    m_waiting.push_back({std::move(unfinished), std::move(call), bytes});
    if (!std::exchange(m_isBusy, true))
        goOnAfterwards()(); // Once the rehearsal's own call is under way.
}

void CallMirror::addClosing(std::set<qint64> unfinished)
{
    add(
        std::move(unfinished),
        [](LiveSession& real, const Done& done) {
            real.close();
            done();
        },
        0);
}

void CallMirror::advance()
{
    m_isBusy = !m_waiting.empty() && !m_real.isClosing();
    if (!m_isBusy)
        return;
    for (const qint64 job : m_real.jobs.unfinished()) {
        if (!m_waiting.front().unfinished.contains(job)) {
            std::ignore = m_real.jobs.await(
                {job, kJobPatience, {}, [done = goOnAfterwards()](const JobNews&) { done(); }});
            return;
        }
    }
    const Waiting next = std::move(m_waiting.front());
    m_waiting.pop_front();
    m_bytes -= next.bytes;
    next.call(m_real, goOnAfterwards());
}

CallMirror::Done CallMirror::goOnAfterwards() const
{
    return [bell = m_bell] {
        const std::scoped_lock lock(bell->mutex);
        if (CallMirror* mirror = bell->mirror)
            QMetaObject::invokeMethod(
                &mirror->m_context, [mirror] { guardInBackground([mirror] { mirror->advance(); }); },
                Qt::QueuedConnection);
    };
}

} // namespace countersign
