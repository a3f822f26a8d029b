#pragma once

#include "executor/server/FairScheduler.h"
#include "executor/server/Request.h"

namespace countersign {

/// What connections share, so that no one client, address or tenant can crowd out the rest.
class Traffic {
public:
    /// A client's place among those that are logged in. It is given up when it is destroyed.
    using Seat = std::shared_ptr<void>;

    explicit Traffic(const TeamSettings::Limits& limits);

    const TeamSettings::Limits& limits() const { return m_limits; }
    FairScheduler& scheduler() { return m_scheduler; }

    bool admitsHandshake(const QString& origin) { return m_handshakes.take(origin); }
    /// `claim` is whatever the client says that it is. One that keeps failing is stopped long before its
    /// address is, since others may share that.
    Result<> checkMayLogIn(const QString& origin, const QString& claim) const;
    void noteFailedLogin(const QString& origin, const QString& claim);

    Result<Seat> seat(const Principal& principal);
    /// Null while the account is sending too many such frames at once.
    Seat seatForLargeFrame(const QString& account);
    /// Counts a request, and says how long it must wait.
    Duration pace(const QString& account);

private:
    Seat take(const QString& key, qint64 most);

    TeamSettings::Limits m_limits;
    FairScheduler m_scheduler;
    RateLimiter m_handshakes;
    RateLimiter m_requests;
    RateLimiter m_failuresByOrigin;
    RateLimiter m_failuresByClaim;
    QHash<QString, std::weak_ptr<void>> m_seats;
};

} // namespace countersign
