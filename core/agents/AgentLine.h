#pragma once

#include "api/Policies.h"
#include "client/Client.h"

#include <QThreadStorage>

namespace countersign {

/// An agent's way to its executor. Each thread that asks has a connection of its own, made when it is first
/// needed and again if the executor has restarted. It must outlive those threads.
class AgentLine {
public:
    AgentLine(Home home, QString token);

    /// Good on this thread, until it asks again.
    Result<Client*> client();
    /// For work that no client has just asked for, which must not start an executor that was stopped.
    Result<Client> inBackground(std::stop_token stop) const;
    const QString& token() const { return m_token; }

private:
    Home m_home;
    QString m_token;
    QThreadStorage<Client*> m_clients;
};

/// One of the policies that list this agent. The name may be left out if there is only one.
Result<PolicyView> ownPolicy(Client& client, const QString& name);
/// The same, from a list that has been fetched already.
Result<PolicyView> ownPolicy(const Client& client, const std::vector<PolicyView>& policies,
                             const QString& name);

} // namespace countersign
