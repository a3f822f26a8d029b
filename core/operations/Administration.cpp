#include "operations/Administration.h"

#include "base/Ids.h"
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
    if (TRY(client.ask(GetStatus())).initialised)
        return fail(ErrorCode::Conflict, Tr::tr("Countersign is already set up in %1.").arg(home.path()));

    // A set-up that was cut short may have left the key.
    const SigningKey key = TRY(keys.has(name) ? keys.unlock(name) : keys.create(name, place));
    TRY(keys.setDefaultPerson(name));
    TRY(client.ask(Initialise{tenant, name, key.publicKey().pem()}));
    return Identity{name, key};
}

Result<Identity> unlockIdentity(const KeyStore& keys, const QString& person)
{
    const SigningKey key = TRY(keys.unlock(person));
    return Identity{person, key};
}

Result<PrincipalView> enrolPerson(Client& client, const Enrolment& enrolment, const PublicKey& key)
{
    return submitChange(client, enrolment.tenant,
                        AddPerson{enrolment.name, enrolment.roles, key.pem(), enrolment.displayNameIfAny()});
}

Result<PrincipalView> enrolPerson(Client& client, const Enrolment& enrolment, const KeyStore& keys,
                                  KeyPlace place)
{
    auto known = findPerson(client, enrolment.name);
    if (known)
        return enrolPerson(client, enrolment, TRY(PublicKey::fromPem(orEmpty(known->publicKeyPem))));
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

Result<PrincipalView> findPerson(Client& client, const QString& name)
{
    for (const PrincipalView& principal : TRY(client.list(ListPrincipals{.agents = false}))) {
        if (principal.name == name)
            return principal;
    }
    return fail(ErrorCode::NotFound, Tr::tr("There is no person \"%1\".").arg(name));
}

Result<PrincipalView> removePerson(Client& client, const Enrolment& roles)
{
    return submitChange(client, roles.tenant, RemovePerson{roles.name, roles.roles});
}

Result<PublicKey> readPublicKeyFile(const QString& path)
{
    return PublicKey::fromPem(decodeSavedText(TRY(readSmallFile(path, 16 * kKiB))));
}

Result<PrincipalView> replaceKey(Client& client, const QString& name, const PublicKey& key)
{
    const QString tenant = TRY(findPerson(client, name)).tenants().value(0);
    return submitChange(client, tenant, ReplaceKey{name, key.pem()});
}

Result<PrincipalView> replaceKey(Client& client, const QString& name, const KeyStore& keys, KeyPlace place)
{
    TRY(checkMayHoldKeyOf(client, name));
    // An earlier try may have been accepted with no answer.
    const KeyStore staging = keys.staging();
    Result<PrincipalView> person = TRY(findPerson(client, name));
    if (staging.publicKey(name).map(&PublicKey::fingerprint) != orEmpty(person->fingerprint)) {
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

Result<QString> readPolicyFile(const QString& path)
{
    return readSmallFile(path, kMaxPolicyBytes).map(decodeSavedText);
}

Result<PolicyView> applyPolicy(Client& client, const QString& text, const PolicyBasis& basis)
{
    const Policy policy = TRY(Policy::parse(text));
    return submitChange(client, policy.tenant, ApplyPolicy{text.toUtf8()}, basis);
}

} // namespace countersign
