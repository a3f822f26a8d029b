#include "operations/Administration.h"

#include "base/Ids.h"
#include "base/Json.h"
#include "base/Text.h"
#include "client/Signing.h"
#include "platform/File.h"
#include "policy/Policy.h"

namespace countersign {

namespace {

Result<> checkMayHoldKeyOf(const Client& client, const QString& name)
{
    if (client.home().isTeams() && name != client.identity().person)
        return fail(ErrorCode::Usage, Tr::tr("In a team, a key is made on its owner's machine. Invite %1 "
                                             "(countersign person invite), or give their public key.")
                                          .arg(name));
    return {};
}

} // namespace

Result<Identity> initialiseHome(const Home& home, const KeyStore& keys, const QString& tenant,
                                const QString& name, KeyPlace place)
{
    TRY(checkName(tenant, Tr::tr("a tenant")));
    TRY(checkName(name, Tr::tr("a person")));
    if (home.isTeams())
        return fail(ErrorCode::Conflict, Tr::tr("This is a team's home. People come to it by invitation."));
    Client client = TRY(Client::open(home, IfStopped::Start));
    if (TRY(client.call("status")).value("initialised").toBool())
        return fail(ErrorCode::Conflict, Tr::tr("Countersign is already set up in %1.").arg(home.path()));

    // A set-up that was cut short may have left the key.
    const SigningKey key = TRY(keys.has(name) ? keys.unlock(name) : keys.create(name, place));
    TRY(keys.setDefaultPerson(name));
    TRY(client.call("init", {{"tenant", tenant}, {"name", name}, {"public_key_pem", key.publicKey().pem()}}));
    return Identity{name, key};
}

Result<Identity> unlockIdentity(const KeyStore& keys, const QString& person)
{
    const SigningKey key = TRY(keys.unlock(person));
    return Identity{person, key};
}

Result<QJsonObject> enrolPerson(Client& client, const Enrolment& enrolment, const PublicKey& key)
{
    return submitChange(client, Action::AddPerson, enrolment.tenant,
                        compactJson({{"name", enrolment.name},
                                     {"roles", toJsonArray(enrolment.roles)},
                                     {"public_key_pem", key.pem()}}));
}

Result<QJsonObject> enrolPerson(Client& client, const Enrolment& enrolment, const KeyStore& keys,
                                KeyPlace place)
{
    auto known = findPerson(client, enrolment.name);
    if (known)
        return enrolPerson(client, enrolment,
                           TRY(PublicKey::fromPem(known->value("public_key_pem").toString())));
    if (known.error().code != ErrorCode::NotFound)
        return known;
    TRY(checkMayHoldKeyOf(client, enrolment.name));
    if (keys.has(enrolment.name))
        return enrolPerson(client, enrolment, TRY(keys.publicKey(enrolment.name)));

    auto enrolled = enrolPerson(client, enrolment, TRY(keys.create(enrolment.name, place)).publicKey());
    // With no answer, the executor may have enrolled the key after all.
    if (!enrolled && exitStatusOf(enrolled.error().code) != ExitStatus::Failed)
        keys.discard(enrolment.name);
    return enrolled;
}

Result<QJsonObject> findPerson(Client& client, const QString& name)
{
    const QJsonArray principals = TRY(client.list("principal.list"));
    for (const QJsonObject& principal : objectsOf(principals)) {
        if (principal["name"] == name && principal.contains("public_key_pem"))
            return principal;
    }
    return fail(ErrorCode::NotFound, Tr::tr("There is no person \"%1\".").arg(name));
}

Result<QJsonObject> removePerson(Client& client, const Enrolment& roles)
{
    return submitChange(client, Action::RemovePerson, roles.tenant,
                        compactJson({{"name", roles.name}, {"roles", toJsonArray(roles.roles)}}));
}

Result<PublicKey> readPublicKeyFile(const QString& path)
{
    return PublicKey::fromPem(decodeSavedText(TRY(readSmallFile(path, 16 * kKiB))));
}

Result<QJsonObject> replaceKey(Client& client, const QString& name, const PublicKey& key)
{
    const QString tenant = tenantsOf(TRY(findPerson(client, name))).value(0);
    return submitChange(client, Action::ReplaceKey, tenant,
                        compactJson({{"name", name}, {"public_key_pem", key.pem()}}));
}

Result<QJsonObject> replaceKey(Client& client, const QString& name, const KeyStore& keys, KeyPlace place)
{
    TRY(checkMayHoldKeyOf(client, name));
    // An earlier try may have been accepted with no answer.
    const KeyStore staging = keys.staging();
    Result<QJsonObject> person = TRY(findPerson(client, name));
    if (staging.publicKey(name).map(&PublicKey::fingerprint) != person->value("fingerprint").toString()) {
        staging.discard(name);
        person = replaceKey(client, name, TRY(staging.create(name, place)).publicKey());
    }
    if (person)
        TRY(keys.adoptStaged(name));
    else if (exitStatusOf(person.error().code) != ExitStatus::Failed)
        staging.discard(name);
    else if (staging.has(name))
        person.error().message += ' '
                                  + Tr::tr("If %1 can no longer log in, the new key was accepted: in the "
                                           "home, move keys/next/%1.json into keys/.")
                                        .arg(name);
    return person;
}

Result<QJsonObject> saveTenant(Client& client, Action action, const QString& name, const TenantChange& change)
{
    QJsonObject document;
    if (change.folders)
        document["folders"] = toJsonArray(*change.folders);
    if (change.maxCells)
        document["max_cells"] = *change.maxCells;
    if (change.maxBytes)
        document["max_bytes"] = *change.maxBytes;
    return submitChange(client, action, name, compactJson(document));
}

Result<QJsonObject> removeNamed(Client& client, Action action, const QString& name, const QString& tenant)
{
    return submitChange(client, action, tenant, compactJson({{"name", name}}));
}

Result<QJsonObject> addAgent(Client& client, const QString& name, const QString& tenant)
{
    return submitChange(client, Action::AddAgent, tenant, compactJson({{"name", name}}));
}

QJsonObject agentEnvironment(const Home& home, const QString& token)
{
    if (const auto& remote = home.remote())
        return {{"COUNTERSIGN_EXECUTOR", remote->address.text()}, {"COUNTERSIGN_TOKEN", token}};
    return {{"COUNTERSIGN_TOKEN", token}};
}

QString describeEnvironment(const QJsonObject& variables)
{
    QStringList lines;
    for (auto variable = variables.begin(); variable != variables.end(); ++variable)
        lines.append(variable.key() + '=' + variable->toString());
    return lines.join('\n');
}

QJsonObject mcpConfiguration(const Home& home, const QString& token)
{
    // A client passes on almost none of its own environment.
    QJsonObject environment = agentEnvironment(home, token);
    if (!home.remote())
        environment["COUNTERSIGN_HOME"] = home.path();
    const QJsonObject server{
        {"command", siblingProgram("countersign")}, {"args", QJsonArray{"mcp"}}, {"env", environment}};
    return {{"mcpServers", QJsonObject{{"countersign", server}}}};
}

Result<QJsonObject> setSecret(Client& client, const QString& tenant, const QString& name,
                              const QByteArray& value)
{
    return submitChange(client, Action::SetSecret, tenant, compactJson({{"name", name}}),
                        {{"value", QString(value.toBase64())}});
}

Result<QString> readPolicyFile(const QString& path)
{
    return readSmallFile(path, kMaxPolicyBytes).map(decodeSavedText);
}

Result<QJsonObject> applyPolicy(Client& client, const QString& text, const PolicyBasis& basis)
{
    const Policy policy = TRY(Policy::parse(text));
    QJsonObject fields{{"acknowledged", basis.acknowledgesGaps}};
    if (basis.version)
        fields["base"] = *basis.version;
    return submitChange(client, Action::ApplyPolicy, policy.tenant, text.toUtf8(), fields);
}

} // namespace countersign
