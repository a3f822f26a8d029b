#pragma once

#include "api/Control.h"
#include "api/Policies.h"
#include "client/Client.h"
#include "client/Signing.h"
#include "decision/Statement.h"
#include "keyring/KeyStore.h"

namespace countersign {

/// Makes a home's first tenant and its first person, who holds every role.
Result<Identity> initialiseHome(const Home& home, const KeyStore& keys, const QString& tenant,
                                const QString& name, KeyPlace place);
Result<Identity> unlockIdentity(const KeyStore& keys, const QString& person);

struct Enrolment {
    QString name;
    QString tenant;
    QStringList roles;
    QString displayName; ///< A newcomer's, if they are to have one.

    std::optional<QString> displayNameIfAny() const
    {
        return displayName.isEmpty() ? std::nullopt : std::optional(displayName);
    }
};
Result<PrincipalView> enrolPerson(Client& client, const Enrolment& enrolment, const PublicKey& key);
/// With the key that they have already, here or at the executor, and otherwise with a new one made here.
Result<PrincipalView> enrolPerson(Client& client, const Enrolment& enrolment, const KeyStore& keys,
                                  KeyPlace place);
Result<PrincipalView> findPerson(Client& client, const QString& name);
/// With no roles, all that they have. With no tenant, in every one.
Result<PrincipalView> removePerson(Client& client, const Enrolment& roles);
Result<PublicKey> readPublicKeyFile(const QString& path);
/// The old key can do nothing from then on, and what it signed still verifies.
Result<PrincipalView> replaceKey(Client& client, const QString& name, const PublicKey& key);
/// The same, with a new key that is made here.
Result<PrincipalView> replaceKey(Client& client, const QString& name, const KeyStore& keys, KeyPlace place);

/// The variables with which a program acts as the agent that has this token.
QJsonObject agentEnvironment(const Home& home, const QString& token);
/// A line for each, as a shell takes them.
QString describeEnvironment(const QJsonObject& variables);
/// What an MCP client's configuration file needs, to act as the agent with this token.
QJsonObject mcpConfiguration(const Home& home, const QString& token);

/// A policy file's text, however it was saved.
Result<QString> readPolicyFile(const QString& path);

Result<PolicyView> applyPolicy(Client& client, const QString& text, const PolicyBasis& basis = {});

} // namespace countersign
