#pragma once

#include "base/Time.h"

#include <QHash>

namespace countersign {

/// A rate for each of many keys, which may be used up to `burst` times at once.
class RateLimiter {
public:
    using Moment = std::chrono::steady_clock::time_point;

    RateLimiter(qint64 count, Duration per, qint64 burst);

    /// How long until `key` has another use, or 0.
    Duration delay(const QString& key, Moment now = std::chrono::steady_clock::now()) const;
    /// It may run into debt.
    void spend(const QString& key, Moment now = std::chrono::steady_clock::now());
    /// Spends a use only if there is one.
    bool take(const QString& key, Moment now = std::chrono::steady_clock::now());

private:
    std::chrono::nanoseconds m_interval;
    std::chrono::nanoseconds m_credit;
    QHash<QString, Moment> m_wholeAgain; ///< When each has its whole burst back.
    qsizetype m_sweepAt = 0;
};

} // namespace countersign
