#pragma once

#include "platform/Home.h"

#include <QStringList>

namespace countersign {

/// The executors that this user works with: their own, and each team's that they have joined. A team's is
/// named for its host, and has a folder in the user's own home for their keys and preferences.
class Executors {
public:
    static constexpr const char* kOwn = "local";

    explicit Executors(Home own);

    const Home& own() const { return m_own; }
    static QString nameOf(const Home& home);
    QStringList teams() const;

    /// By its name, or by its whole address, which an agent can use without joining.
    Result<Home> find(const QString& nameOrAddress) const;
    /// `wanted`, or else COUNTERSIGN_EXECUTOR, or else the one in use.
    Result<Home> choose(const QString& wanted = {}) const;
    QString inUse() const;
    Result<> use(const QString& name) const;

    /// Where its keys would be kept. Nothing is written.
    Home homeFor(const TeamAddress& address) const;
    Result<> remember(const Home& team) const;
    /// Its keys stay, in case it is added again.
    Result<> forget(const QString& name) const;

private:
    Home m_own;
};

} // namespace countersign
