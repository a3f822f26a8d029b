#include "Command.h"
#include "operations/SecurityKeys.h"

namespace countersign::cli {
namespace {

Result<SecurityKey> newSecurityKey(const Invocation& call)
{
    return makeSecurityKey(call.home(), TRY(call.choice("--kind", SecurityKeyKind::Ed25519)));
}

QString howToHaveItEnrolled(const QString& name, const SecurityKey& key)
{
    return QString("Another administrator can enrol it for you:\n"
                   "  countersign security-key enrol %1 --public-key '%2'")
        .arg(name, key.text());
}

QString whoseSecurityKey(const Invocation& call, const Client& client)
{
    return call.has("NAME") ? call.value("NAME") : client.profile().name;
}

Result<Outcome> runSecurityKeyMake(const Invocation& call)
{
    const QString name = TRY(call.logIn()).profile().name;
    const SecurityKey key = TRY(newSecurityKey(call));
    return Outcome{QJsonObject{{"public_key", key.text()}, {"fingerprint", key.fingerprint()}},
                   QString("Made %1. %2").arg(key.fingerprint(), howToHaveItEnrolled(name, key))};
}

Result<Outcome> runSecurityKeyEnrol(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const QString name = whoseSecurityKey(call, client);
    const bool isMadeHere = !call.has("--public-key");
    if (isMadeHere && name != client.profile().name)
        return fail(
            ErrorCode::Usage,
            QString("Give the --public-key that %1 gets from: countersign security-key make").arg(name));
    const SecurityKey key
        = TRY(isMadeHere ? newSecurityKey(call) : readSecurityKey(call.value("--public-key")));
    auto person = setSecurityKey(client, name, key);
    if (!person && isMadeHere)
        person.error().message += '\n' + howToHaveItEnrolled(name, key);
    return Outcome{encode(TRY(std::move(person))),
                   QString("The security key of %1 is now %2.").arg(name, key.fingerprint())};
}

Result<Outcome> runSecurityKeyRemove(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const QString name = whoseSecurityKey(call, client);
    return Outcome{encode(TRY(setSecurityKey(client, name, {}))),
                   QString("%1 now has no security key, and cannot approve what needs presence.").arg(name)};
}

} // namespace

Commands securityKeyCommands()
{
    constexpr Option kWhose{"NAME", Option::Optional, "Someone else, if you are an administrator"};
    constexpr Option kKind{"--kind", Option::Optional, "Older keys have only ecdsa", "ed25519|ecdsa"};
    return {
        {"security-key", "FIDO2 keys, whose touch shows that a person was there"},
        {"security-key enrol",
         "Enrol the key that is plugged in, or replace an earlier one with it",
         {kWhose,
          {"--public-key", Option::Optional, "One from security-key make: its line, or a file that has it",
           "FILE"},
          kKind},
         runSecurityKeyEnrol},
        {"security-key make",
         "Set up the key that is plugged in, and print what an administrator needs to enrol it",
         {kKind},
         runSecurityKeyMake},
        {"security-key remove", "Remove one. Your own takes a touch of it", {kWhose}, runSecurityKeyRemove}};
}

} // namespace countersign::cli
