#include "executor/sessions/JobQueue.h"

#include "base/Limits.h"
#include "base/Units.h"

namespace countersign {
namespace {

constexpr qint64 kMaxUnfinishedJobs = 16;
constexpr qint64 kMaxRememberedJobs = 64;
constexpr qint64 kMaxRememberedBytes = 16 * kMiB;
constexpr Duration kInterruptTime = 10s; // The cell kills an interpreter well within this.

bool hasEnded(const std::shared_ptr<Job>& job)
{
    return job->news().hasEnded();
}

} // namespace

JobQueue::JobQueue(CellRpc& cell, Transcript& transcript, Duration timeout)
    : m_cell(cell)
    , m_transcript(transcript)
    , m_timeout(timeout)
{
    m_clock.setSingleShot(true);
    m_clock.setTimerType(Qt::PreciseTimer);
    m_clock.callOnTimeout([this] {
        cutShort(m_foreground.front(),
                 {ErrorCode::LimitTime, QString("The call passed its time limit of %1, and was interrupted.")
                                            .arg(describeDuration(m_timeout))});
    });
}

Result<qint64> JobQueue::add(const JobOrder& order)
{
    forgetOldJobs();
    if (std::ssize(unfinished()) >= kMaxUnfinishedJobs)
        return fail(ErrorCode::LimitBusy,
                    QString("This session has %1 jobs unfinished. Wait for one, or interrupt it.")
                        .arg(kMaxUnfinishedJobs));
    const qint64 id = ++m_lastId;
    const auto job = m_jobs[id] = std::make_shared<Job>(id, order);
    if (order.isBackground)
        send(job);
    else
        m_foreground.push_back(job);
    review();
    return id;
}

Result<> JobQueue::await(Wait wait)
{
    auto job = TRY(find(wait.job));
    const auto waiter
        = m_waiters.insert(m_waiters.end(), {std::move(wait), std::move(job), std::make_unique<QObject>()});
    QTimer::singleShot(waiter->patience, waiter->timing.get(), [this, waiter] {
        waiter->patience = {};
        reviewSoon();
    });
    review();
    return {};
}

Result<> JobQueue::interrupt(qint64 id)
{
    cutShort(TRY(find(id)), {ErrorCode::Cancelled, "The call was interrupted, as was asked."});
    return {};
}

std::set<qint64> JobQueue::unfinished() const
{
    std::set<qint64> ids;
    for (const auto& [id, job] : m_jobs) {
        if (!hasEnded(job))
            ids.insert(id);
    }
    return ids;
}

void JobQueue::noteCellReady()
{
    QMetaObject::invokeMethod(
        this,
        [this] {
            m_isCellReady = true;
            if (!m_foreground.empty())
                startClock();
        },
        Qt::QueuedConnection);
}

void JobQueue::startClock()
{
    if (m_isCellReady)
        m_clock.start(std::min<Duration>(m_timeout, 24h * 24)); // As long as a timer can be.
}

void JobQueue::abandon(const Error& cause)
{
    for (const auto& [id, job] : m_jobs) {
        if (!hasEnded(job))
            job->end(Failure(cause));
    }
    review();
}

Result<std::shared_ptr<Job>> JobQueue::find(qint64 id) const
{
    if (const auto found = m_jobs.find(id); found != m_jobs.end())
        return found->second;
    return fail(ErrorCode::NotFound,
                QString("This session has no job %1. Only its latest are remembered.").arg(id));
}

void JobQueue::send(const std::shared_ptr<Job>& job)
{
    const JobOrder& order = job->order;
    const auto step = m_transcript.beginJob(job->news().id, order);
    if (!step) {
        job->end(Failure(step.error()));
        return;
    }
    job->begin();
    job->orderId = m_cell.order(
        {{{"action", order.isBackground ? "start" : "run"},
          {"language", nameOf(order.language)},
          {"fresh", order.isFresh}},
         order.code},
        [this, job, step = *step](const Result<Frame>& reply) {
            job->end(reply);
            reviewSoon();
            m_transcript.endJob(step, job->news());
        },
        [this, job](const Frame& note) {
            job->take(note);
            reviewSoon();
        });
}

void JobQueue::cutShort(const std::shared_ptr<Job>& job, const Error& reason)
{
    const JobNews news = job->news();
    if (news.hasEnded() || news.error)
        return;
    if (news.state == JobState::Waiting) {
        job->end(Failure(reason));
        review();
        return;
    }
    job->cutShort(reason);
    m_cell.order({{{"action", "interrupt"}, {"job", job->orderId}}}, [](const Result<Frame>&) {});
    // The cell's word is not relied on.
    QTimer::singleShot(kInterruptTime, this, [this, job, reason] {
        if (!hasEnded(job))
            m_cell.post([reason](Cell&) {
                return fail(reason.code, "A call would not stop, so its session was ended.");
            });
    });
}

/// From any thread.
void JobQueue::reviewSoon()
{
    if (!m_isReviewDue.exchange(true))
        QMetaObject::invokeMethod(
            this,
            [this] {
                m_isReviewDue = false;
                review();
            },
            Qt::QueuedConnection);
}

void JobQueue::review()
{
    while (!m_foreground.empty() && m_foreground.front()->news().state != JobState::Running) {
        if (hasEnded(m_foreground.front())) {
            m_clock.stop();
            m_foreground.pop_front();
        } else {
            startClock();
            send(m_foreground.front());
        }
    }
    std::erase_if(m_waiters, [](const Waiter& waiter) {
        const JobNews news = waiter.subject->news();
        const qint64 printed = news.standardOutput.size() + news.standardError.size();
        const bool isDue
            = news.hasEnded() || waiter.patience <= 0ms || printed > waiter.printedBytes.value_or(printed);
        if (isDue)
            waiter.tell(news);
        return isDue;
    });
}

/// Calls in the foreground go first, as their callers have mostly heard of them.
void JobQueue::forgetOldJobs()
{
    qint64 bytes = 0;
    qint64 count = 0;
    for (const bool isBackground : {true, false}) {
        for (auto next = m_jobs.end(); next != m_jobs.begin();) {
            const Job& job = *(--next)->second;
            const JobNews news = job.order.isBackground == isBackground ? job.news() : JobNews();
            if (!news.hasEnded())
                continue;
            bytes += job.order.code.size() + news.standardOutput.size() + news.standardError.size()
                     + news.value.size();
            for (const QByteArray& figure : news.figures)
                bytes += figure.size();
            if (++count > kMaxRememberedJobs || bytes > kMaxRememberedBytes)
                next = m_jobs.erase(next);
        }
    }
}

} // namespace countersign
