#include "executor/server/RateLimiter.h"

namespace countersign {

RateLimiter::RateLimiter(qint64 count, Duration per, qint64 burst)
    : m_interval(std::chrono::nanoseconds(per) / count)
    , m_credit(m_interval * (burst - 1))
{
}

Duration RateLimiter::delay(const QString& key, Moment now) const
{
    return std::max(0ms, std::chrono::ceil<Duration>(m_wholeAgain.value(key, now) - now - m_credit));
}

void RateLimiter::spend(const QString& key, Moment now)
{
    if (m_wholeAgain.size() > m_sweepAt) {
        m_wholeAgain.removeIf([=](const auto& entry) { return entry.value() <= now; });
        m_sweepAt = 2 * m_wholeAgain.size() + 64;
    }
    Moment& wholeAgain = m_wholeAgain[key];
    wholeAgain = std::max(wholeAgain, now) + m_interval;
}

bool RateLimiter::take(const QString& key, Moment now)
{
    const bool hasOne = delay(key, now) == 0ms;
    if (hasOne)
        spend(key, now);
    return hasOne;
}

} // namespace countersign
