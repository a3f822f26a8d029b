#include "Format.h"
#include "Terminal.h"
#include "operations/Invitations.h"
#include "operations/TeamSetup.h"

#include <QDir>

#include <unistd.h>

namespace countersign::cli {

namespace {

struct KnownExecutor {
    QString name;
    bool inUse = false;
    QString person;
    QString address;
};
DESCRIBE(KnownExecutor, name, inUse, person, address)

Outcome invitationOutcome(const IssuedInvitation& issued)
{
    return {encode(issued),
            QString("Give this to %1, privately. It works once, until %2. They paste it into the "
                    "console, or into: countersign join\n\n%3")
                .arg(issued.name, formatTime(issued.expires), issued.invitation)};
}

Result<Outcome> runTeamInit(const Invocation& call)
{
    if (call.has("--from") ? call.has("--tenant") || call.has("--name")
                           : !call.has("--tenant") || !call.has("--name"))
        return fail(ErrorCode::Usage,
                    "Give --tenant and --name for a new team, or --from for a backup to start from.");
    const auto path = [&](const char* option) {
        return call.value(option).isEmpty() ? QString() : QDir(call.value(option)).absolutePath();
    };
    const Home& home = call.executors().own();
    const KeyStore keys = call.keys().in(home);
    const TeamAddress address = TRY(TeamAddress::parse(call.value("--address")));
    const NewTeam made
        = TRY(setUpTeam(home, {address,
                               call.value("--listen"),
                               call.has("--syslog") ? path("--syslog") : "/dev/log",
                               path("--certificate"),
                               path("--key"),
                               path("--from"),
                               call.value("--tenant"),
                               call.value("--name"),
                               {call.value("--recovery-key"), nullptr, &keys, call.value("--as")}}));
    const QString next = made.firstPerson
                             ? invitationOutcome(*made.firstPerson).text
                             : "The history is here. Unspent approvals are void, and work is paused until "
                               "the operator resumes it. Each person now runs, "
                               "where their key is:\n\ncountersign executor add "
                                   + made.address;
    QJsonObject json = encodeObject(made.firstPerson);
    json["address"] = made.address;
    json["settings"] = home.teamSettingsFile();
    return Outcome{json, QString("The team's settings are in %1.\nStart its executor: systemctl enable --now "
                                 "countersignd, or countersignd --detach\n\n%2")
                             .arg(home.teamSettingsFile(), next)};
}

Result<Outcome> runTeamInvite(const Invocation& call)
{
    return inviteAsOwner(call.executors().own(), call.value("NAME")).map(invitationOutcome);
}

Result<Outcome> arrive(const Invocation& call, const Home& team, const Identity& identity)
{
    const QString name = Executors::nameOf(team);
    TRY(call.executors().use(name));
    Client client = TRY(Client::openAs(team, identity));
    const PrincipalView& profile = client.profile();
    QJsonObject json = encodeObject(profile);
    json["executor"] = name;
    const bool owesKey = client.ask(GetStatus()).value_or(StatusView()).recoveryKeySaved == false;
    return Outcome{
        json,
        QString(
            "You are %1 at %2, as %3. Commands now go there.\nYour key, which stays on this machine, is %4")
                .arg(identity.person, name, namesOfAll(profile.roles).join(", "),
                     orEmpty(profile.fingerprint))
            + (owesKey ? '\n' + recoveryKeyWarning() + kHowToSaveRecoveryKey : QString())};
}

/// A terminal gives a line at a time, and mail may have broken it into several.
Result<Invitation> readInvitation()
{
    QString text = readSecret("Paste the invitation: ");
    for (QString more = text; ::isatty(STDIN_FILENO) && !more.isEmpty() && !Invitation::parse(text);
         text += '\n' + more)
        more = readSecret("And the rest of it, or Enter: ");
    return Invitation::parse(text);
}

Result<Outcome> runJoin(const Invocation& call)
{
    const Invitation invitation
        = TRY(call.has("INVITATION") ? Invitation::parse(call.value("INVITATION")) : readInvitation());
    const Home team = call.executors().homeFor(invitation.address);
    return arrive(call, team,
                  TRY(joinTeam(call.executors(), invitation, call.keys().in(team), call.keyPlace())));
}

Result<Outcome> addExecutor(const Invocation& call)
{
    const Executors& executors = call.executors();
    const Home team = executors.homeFor(TRY(TeamAddress::parse(call.value("ADDRESS"))));
    const KeyStore keys = call.keys().in(team);
    const QString person
        = call.has("--as") ? call.value("--as") : TRY(keys.defaultPerson().or_else([&](const Error&) {
              return keys.in(executors.own()).defaultPerson();
          }));
    return arrive(call, team, TRY(returnToTeam(executors, team, person, keys)));
}

Result<Outcome> listExecutors(const Invocation& call)
{
    std::vector<KnownExecutor> items;
    for (const QString& name : QStringList{Executors::kOwn} + call.executors().teams()) {
        const Home home = TRY(call.executors().find(name));
        const auto& remote = home.remote();
        items.push_back({name, name == Executors::nameOf(call.home()),
                         KeyStore(home).defaultPerson().value_or(QString()),
                         remote ? remote->address.text() : home.path()});
    }
    return listOutcome(items, {}, &KnownExecutor::name, &KnownExecutor::inUse, &KnownExecutor::person,
                       &KnownExecutor::address);
}

Result<Outcome> useExecutor(const Invocation& call)
{
    TRY(call.executors().use(call.value("NAME")));
    return Outcome{QJsonObject{{"name", call.executors().inUse()}},
                   "Commands now go to " + call.executors().inUse() + '.'};
}

Result<Outcome> forgetExecutor(const Invocation& call)
{
    TRY(call.executors().forget(call.value("NAME")));
    return Outcome{QJsonObject{{"name", call.value("NAME")}},
                   "It is forgotten. Your key for it is kept, in case you add it again."};
}

} // namespace

Result<Outcome> runInvite(const Invocation& call)
{
    if (call.has("--role") == call.has("--lost-key"))
        return fail(ErrorCode::Usage,
                    "Give --role for a newcomer, or --lost-key for a person who is enrolled.");
    if (call.has("--lost-key") && call.has("--display-name"))
        return fail(ErrorCode::Usage, "--display-name is for a newcomer. Use person name for anyone else.");
    Client client = TRY(call.logIn());
    const QString tenant = call.has("--role") || call.has("--tenant")
                               ? TRY(call.tenant(client))
                               : TRY(findPerson(client, call.value("NAME"))).tenants().value(0);
    const Enrolment enrolment{call.value("NAME"), tenant,
                              call.values("--role").join(',').split(',', Qt::SkipEmptyParts),
                              call.value("--display-name")};
    if (call.has("--role") && enrolment.roles.isEmpty())
        return fail(ErrorCode::Usage, "A person needs at least one role.");
    return invite(client, enrolment, TRY(call.duration("--expires", Invitation::kUsualLife)))
        .map(invitationOutcome);
}

Commands teamCommands()
{
    constexpr Option kExecutorName{"NAME", Option::Required, "From executor list"};
    return {{"join",
             "Join a team by invitation. Your key is made here, and stays here",
             {{"INVITATION", Option::Optional,
               "Without it, it is read from standard input, out of other users' sight"},
              kKeyFileOption},
             runJoin},
            {"executor", "Your own executor, and the teams that you have joined"},
            {"executor list", "List them, and say which is in use", {}, listExecutors},
            {"executor use", "Send commands to this one from now on", {kExecutorName}, useExecutor},
            {"executor add",
             "Use a team that knows your key already, or take its new pin",
             {{"ADDRESS", Option::Required, "From the operator"}},
             addExecutor},
            {"executor forget", "Take a team off the list", {kExecutorName}, forgetExecutor},
            {"team", "Run these on the team executor's machine, as its system user"},
            {"team init",
             "Make this home a team's, and invite its first person, who holds every role",
             {{"--address", Option::Required,
               "By which people will reach this machine. The usual port is 7431", "HOST[:PORT]"},
              {"--tenant", Option::Optional, "Your team or organisation", "T"},
              {"--name", Option::Optional, "The first person", "N"},
              {"--from", Option::Optional, "Start from the backup of a personal install instead", "FOLDER"},
              kRecoveryKeyOption,
              {"--listen", Option::Optional, "Listen on this address alone", "IP"},
              {"--certificate", Option::Optional,
               "Your organisation's, with its chain. Otherwise one is made, and pinned", "FILE"},
              {"--key", Option::Optional, "The certificate's key", "FILE"},
              {"--syslog", Option::Optional,
               "Where to forward the audit log: /dev/log unless given, and nowhere if empty", "SOCKET"}},
             runTeamInit},
            {"team invite",
             "Invite the first person again, or an operator who has lost their key",
             {kNameArgument},
             runTeamInvite}};
}

} // namespace countersign::cli
