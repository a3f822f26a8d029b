#pragma once

#include "client/Client.h"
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
};
Result<QJsonObject> enrolPerson(Client& client, const Enrolment& enrolment, const PublicKey& key);
/// With the key that they have already, here or at the executor, and otherwise with a new one made here.
Result<QJsonObject> enrolPerson(Client& client, const Enrolment& enrolment, const KeyStore& keys,
                                KeyPlace place);
Result<QJsonObject> findPerson(Client& client, const QString& name);
/// With no roles, all that they have. With no tenant, in every one.
Result<QJsonObject> removePerson(Client& client, const Enrolment& roles);
Result<PublicKey> readPublicKeyFile(const QString& path);
/// The old key can do nothing from then on, and what it signed still verifies.
Result<QJsonObject> replaceKey(Client& client, const QString& name, const PublicKey& key);
/// The same, with a new key that is made here.
Result<QJsonObject> replaceKey(Client& client, const QString& name, const KeyStore& keys, KeyPlace place);

/// What is left out stays as it was. A quota of 0 is the installation's usual one.
struct TenantChange {
    std::optional<QStringList> folders;
    std::optional<qint64> maxCells;
    std::optional<qint64> maxBytes;
};
/// `action` adds it, or changes it.
Result<QJsonObject> saveTenant(Client& client, Action action, const QString& name,
                               const TenantChange& change);
/// An agent, a secret or an invitation, as `action` says.
Result<QJsonObject> removeNamed(Client& client, Action action, const QString& name, const QString& tenant);
Result<QJsonObject> addAgent(Client& client, const QString& name, const QString& tenant);
/// The variables with which a program acts as the agent that has this token.
QJsonObject agentEnvironment(const Home& home, const QString& token);
/// A line for each, as a shell takes them.
QString describeEnvironment(const QJsonObject& variables);
/// What an MCP client's configuration file needs, to act as the agent with this token.
QJsonObject mcpConfiguration(const Home& home, const QString& token);

Result<QJsonObject> setSecret(Client& client, const QString& tenant, const QString& name,
                              const QByteArray& value);

/// A policy file's text, however it was saved.
Result<QString> readPolicyFile(const QString& path);
/// What an administrator had in front of them.
struct PolicyBasis {
    std::optional<qint64>
        version; ///< That was edited, or 0 for a new policy. If another is in force, it is a conflict.
    bool acknowledgesGaps = false;
};

Result<QJsonObject> applyPolicy(Client& client, const QString& text, const PolicyBasis& basis = {});

} // namespace countersign
