#include "Format.h"
#include "Terminal.h"
#include "api/Names.h"
#include "base/Limits.h"
#include "base/Text.h"
#include "client/Signing.h"
#include "operations/Administration.h"
#include "operations/Backups.h"
#include "operations/Invitations.h"
#include "platform/File.h"

#include <QJsonDocument>

namespace countersign::cli {
namespace {

Result<Outcome> listInvitations(const Invocation& call)
{
    return listOutcome(TRY(TRY(call.logIn()).list(ListInvitations())), "No invitation is open.",
                       &InvitationView::name, &InvitationView::tenant, &InvitationView::roles,
                       &InvitationView::replacesKey, &InvitationView::expires);
}

Result<Outcome> runUninvite(const Invocation& call)
{
    Client client = TRY(call.logIn());
    return Outcome{encode(TRY(withdrawInvitation(client, call.value("NAME")))),
                   "The invitation is withdrawn."};
}

Outcome personOutcome(const PrincipalView& person)
{
    QStringList roles;
    for (const Grant& grant : person.grants)
        roles.append(nameOf(grant.role) + (grant.tenant.isEmpty() ? "" : " in " + grant.tenant));
    const QString name
        = person.displayName ? QString("%1 (%2)").arg(*person.displayName, person.name) : person.name;
    const QString securityKey
        = person.securityKey ? "Security key: " + person.securityKey->fingerprint() + '\n' : QString();
    return {encode(person),
            QString("%1: %2\n%3%4").arg(name, roles.join(", "), securityKey, orEmpty(person.publicKeyPem))};
}

Result<Outcome> addPerson(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const QString tenant = TRY(call.tenant(client));
    const Enrolment enrolment{call.value("NAME"), tenant, call.values("--role"),
                              call.value("--display-name")};
    if (!call.has("--public-key"))
        return enrolPerson(client, enrolment, call.keys(), call.keyPlace()).map(personOutcome);
    const PublicKey key = TRY(readPublicKeyFile(call.value("--public-key")));
    return enrolPerson(client, enrolment, key).map(personOutcome);
}

Result<Outcome> runKeyReplacement(const Invocation& call)
{
    if (call.has("--recovery-key") && call.has("--public-key"))
        return fail(ErrorCode::Usage,
                    "With --recovery-key, the new key is made on this machine. Leave out --public-key.");
    if (call.has("--recovery-key"))
        return recoverOperator(call.home(), call.keys(), call.value("NAME"), call.keyPlace(),
                               call.value("--recovery-key"))
            .map(personOutcome);
    Client client = TRY(call.logIn());
    if (!call.has("--public-key"))
        return replaceKey(client, call.value("NAME"), call.keys(), call.keyPlace()).map(personOutcome);
    return replaceKey(client, call.value("NAME"), TRY(readPublicKeyFile(call.value("--public-key"))))
        .map(personOutcome);
}

Result<Outcome> runNaming(const Invocation& call)
{
    const PrincipalView person
        = TRY(TRY(call.logIn()).ask(NamePerson{call.value("NAME"), call.value("DISPLAY_NAME")}));
    return Outcome{
        encode(person),
        QString("%1 is now shown as %2.").arg(person.name, person.displayName.value_or(person.name))};
}

Result<Outcome> showPerson(const Invocation& call)
{
    Client client = TRY(call.logIn());
    return findPerson(client, call.value("NAME")).map(personOutcome);
}

template <Action action>
Result<Outcome> removeByName(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const bool everywhere
        = action == Action::RemovePerson && !call.has("--tenant") && client.profile().holds(Role::Operator);
    const QString tenant = everywhere ? QString() : TRY(call.tenant(client));
    const PrincipalView removed
        = TRY(action == Action::RemovePerson
                  ? removePerson(client, {call.value("NAME"), tenant, call.values("--role")})
                  : submitChange(client, tenant, RemoveAgent{call.value("NAME")}));
    return Outcome{encode(removed),
                   QString("Removed %1%2 from %3.")
                       .arg(call.value("NAME"),
                            call.has("--role") ? " as " + call.values("--role").join(" and ") : QString(),
                            everywhere ? "every tenant" : tenant)};
}

Result<Outcome> listPeople(const Invocation& call)
{
    return listOutcome(TRY(TRY(call.logIn()).list(ListPrincipals{.agents = false})), "There is nobody.",
                       &PrincipalView::name, &PrincipalView::roles, &PrincipalView::fingerprint,
                       &PrincipalView::displayName);
}

Result<Outcome> listAgents(const Invocation& call)
{
    return listOutcome(TRY(TRY(call.logIn()).list(ListPrincipals{.agents = true})), "There are no agents.",
                       &PrincipalView::name);
}

Result<Outcome> runAgentAdd(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const QString tenant = TRY(call.tenant(client));
    const NewAgent agent = TRY(submitChange(client, tenant, AddAgent{call.value("NAME")}));
    if (call.has("--print-mcp-config")) {
        const QJsonObject configuration = mcpConfiguration(call.home(), agent.token);
        say("Paste this into the MCP client's configuration. It holds the token, which is shown only now.");
        return Outcome{configuration, QString::fromUtf8(QJsonDocument(configuration).toJson().trimmed())};
    }
    QJsonObject shown = encodeObject(agent);
    if (const auto& remote = call.home().remote())
        shown["executor"] = remote->address.text();
    return Outcome{
        shown, QString("Give %1 this. The token is shown only now.\n%2")
                   .arg(call.value("NAME"), describeEnvironment(agentEnvironment(call.home(), agent.token)))};
}

} // namespace

Commands peopleCommands()
{
    constexpr Option kPublicKey{"--public-key", Option::Optional,
                                "Their own Ed25519 key, in PEM. Otherwise one is made here", "FILE"};
    constexpr Option kDisplayName{"--display-name", Option::Optional, "What a newcomer is called on screens",
                                  "TEXT"};
    return {
        {"person", "The people who review and administer"},
        {"person add",
         "Add a person, or give one more roles",
         {kNameArgument,
          {"--role", Option::List, "analyst, security, admin, support or operator", "R"},
          kDisplayName,
          kPublicKey,
          kKeyFileOption,
          kTenantOption},
         addPerson},
        {"person invite",
         "Invite a person to a team, or let one replace a lost key",
         {kNameArgument,
          {"--role", Option::Repeated, "analyst, security, admin, support or operator", "R"},
          kDisplayName,
          {"--lost-key", Option::Flag,
           "They keep their roles, and their old key stops working when they join"},
          {"--expires", Option::Optional, "3d unless given, and 30d at most", "DURATION"},
          kTenantOption},
         runInvite},
        {"person invited", "List the invitations that are open", {}, listInvitations},
        {"person uninvite", "Withdraw an invitation", {kNameArgument}, runUninvite},
        {"person show", "Show a person's roles and public key", {kNameArgument}, showPerson},
        {"person name",
         "Change what a person is called on screens. They still sign by their account's name",
         {kNameArgument, {"DISPLAY_NAME", Option::Optional, "Without it, they have none"}},
         runNaming},
        {"person key",
         "Replace a lost or exposed key. This voids its unspent approvals",
         {kNameArgument, kPublicKey, kKeyFileOption, kRecoveryKeyOption},
         runKeyReplacement},
        {"person list", "List people", {}, listPeople},
        {"person remove",
         "Remove a person, or some of their roles. This voids their unspent approvals",
         {kNameArgument, {"--role", Option::Repeated, "Only this role", "R"}, kTenantOption},
         removeByName<Action::RemovePerson>},
        {"agent", "The programs that ask for work"},
        {"agent add",
         "Add an agent and show its token, once",
         {kNameArgument,
          {"--print-mcp-config", Option::Flag, "Print configuration for an MCP client, with the token in it"},
          kTenantOption},
         runAgentAdd},
        {"agent list", "List agents", {}, listAgents},
        {"agent remove",
         "Remove an agent and end its tasks",
         {kNameArgument, kTenantOption},
         removeByName<Action::RemoveAgent>}};
}

} // namespace countersign::cli
