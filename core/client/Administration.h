#pragma once

#include "client/Session.h"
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
Result<QJsonObject> enrolPerson(Session& session, const Enrolment& enrolment, const PublicKey& key);
/// With the key that they have already, here or at the executor, and otherwise with a new one made here.
Result<QJsonObject> enrolPerson(Session& session, const Enrolment& enrolment, const KeyStore& keys,
                                KeyPlace place);
Result<QJsonObject> findPerson(Session& session, const QString& name);
Result<QJsonObject> addAgent(Session& session, const QString& name, const QString& tenant);

Result<QJsonObject> setSecret(Session& session, const QString& tenant, const QString& name,
                              const QByteArray& value);

/// A policy file's text, however it was saved.
Result<QString> readPolicyFile(const QString& path);
Result<QJsonObject> applyPolicy(Session& session, const QString& text);

} // namespace countersign
