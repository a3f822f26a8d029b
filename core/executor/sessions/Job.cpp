#include "executor/sessions/Job.h"

#include "sandbox/CodeCell.h"

#include <numeric>

namespace countersign {
namespace {

constexpr qint64 kMaxEndBytes = kMaxPrintedBytes / 4;
constexpr qint64 kMaxBeginningBytes = kMaxPrintedBytes - kMaxEndBytes - kKiB;
constexpr qint64 kMaxFigureBytes = 5 * kMiB;
constexpr qsizetype kMaxFigures = 20;
constexpr qsizetype kMaxValueChars = 128 * kKiB;

} // namespace

Job::Job(qint64 id, JobOrder given)
    : order(std::move(given))
    , m_news{.id = id}
{
}

void Job::begin()
{
    const std::scoped_lock lock(m_mutex);
    m_news.state = JobState::Running;
    m_clock.start();
}

void Job::take(const Frame& note)
{
    const std::scoped_lock lock(m_mutex);
    const QString kind = note.text("kind");
    if (kind != "figure") {
        QByteArray& kept = kind == "stdout" ? m_news.standardOutput : m_news.standardError;
        auto& [end, leftOut] = m_overflows.at(kind == "stdout" ? 0 : 1);
        const qsizetype room = kMaxBeginningBytes - kept.size();
        kept += note.body.left(room);
        end += note.body.mid(room);
        const qsizetype excess = std::max<qsizetype>(end.size() - kMaxEndBytes, 0);
        end.remove(0, excess);
        leftOut += excess;
        m_news.isCut |= excess > 0;
        return;
    }
    const QByteArrayList& figures = m_news.figures;
    const qint64 bytes = std::transform_reduce(figures.begin(), figures.end(), note.body.size(), std::plus(),
                                               std::mem_fn(&QByteArray::size));
    if (figures.size() < kMaxFigures && bytes <= kMaxFigureBytes && note.body.startsWith("\x89PNG\r\n"))
        m_news.figures << note.body;
    else
        m_news.isCut = true;
}

void Job::cutShort(const Error& reason)
{
    const std::scoped_lock lock(m_mutex);
    if (!m_news.hasEnded() && !m_news.error)
        m_news.error = reason;
}

void Job::end(const Result<Frame>& reply)
{
    const std::scoped_lock lock(m_mutex);
    for (size_t stream = 0; stream < m_overflows.size(); ++stream) {
        const auto [end, leftOut] = std::exchange(m_overflows.at(stream), {});
        const QString gap
            = leftOut > 0 ? QString("\n[%L1 bytes are left out here.]\n").arg(leftOut) : QString();
        (stream == 0 ? m_news.standardOutput : m_news.standardError) += gap.toUtf8() + end;
    }
    if (!reply) {
        m_news.error = reply.error();
    } else if (reply->header.contains("problem")) {
        m_news.exitCode = 1;
        m_news.standardError
            += "It could not be started: " + reply->text("problem").left(kKiB).toUtf8() + ".\n";
    } else {
        m_news.exitCode = std::clamp<qint64>(reply->header["code"].toInteger(1), -255, 255);
        m_news.value = reply->text("value").left(kMaxValueChars);
        m_news.lostState = reply->header["lost_state"].toBool();
    }
    if (m_news.error && m_news.exitCode == 0)
        m_news.exitCode = 1;
    m_news.state = m_news.exitCode == 0 ? JobState::Succeeded : JobState::Failed;
    m_news.seconds = m_clock.isValid() ? static_cast<double>(m_clock.nsecsElapsed()) / 1e9 : 0;
}

JobNews Job::news() const
{
    const std::scoped_lock lock(m_mutex);
    return m_news;
}

} // namespace countersign
