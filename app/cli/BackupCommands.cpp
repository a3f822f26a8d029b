#include "Format.h"
#include "operations/Backups.h"

#include <QFile>

namespace countersign::cli {

namespace {

Result<Outcome> runBackup(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const auto made = TRY(backUpTo(client, call.value("FOLDER")));
    return Outcome{encode(made), made.sentence + (made.recoveryKeySaved ? "" : kHowToSaveRecoveryKey),
                   made.damaged.isEmpty() ? ExitStatus::Done : ExitStatus::Failed};
}

/// A home that is lost, or too damaged for its executor to start, has nobody to log in as.
Result<Outcome> runRestore(const Invocation& call)
{
    const bool isWorking = !call.home().isTeams() && QFile::exists(call.home().storeFile())
                           && Client::open(call.home(), IfStopped::Start)
                                  .and_then([](Client client) { return client.ask(GetStatus()); })
                                  .value_or(StatusView())
                                  .initialised;
    const std::optional<Client> client = isWorking ? std::optional(TRY(call.logIn())) : std::nullopt;
    return restoreFrom(
               call.home(), call.value("FOLDER"),
               {call.value("--recovery-key"), client ? &*client : nullptr, &call.keys(), call.value("--as")})
        .map(sentenceOutcome);
}

Result<Outcome> runRecoverySave(const Invocation& call)
{
    Client client = TRY(call.logIn());
    return saveRecoveryKey(client, call.value("FILE"), call.has("--renew") ? Renewal::Renew : Renewal::Keep)
        .map(sentenceOutcome);
}

Result<Outcome> runRecoveryOpen(const Invocation& call)
{
    return saveKeyOfBackup(call.keys(), call.value("--as"), call.value("FOLDER"), call.value("--out"))
        .map(sentenceOutcome);
}

} // namespace

Commands backupCommands()
{
    return {{"backup",
             "Seal a copy of the running home into a new folder",
             {{"FOLDER", Option::Required, "It must not exist yet"}},
             runBackup},
            {"restore",
             "Put a backup in the home's place. What was there is moved aside",
             {{"FOLDER", Option::Required, "From backup"}, kRecoveryKeyOption},
             runRestore},
            {"recovery", "The key that opens backups when no operator's is at hand"},
            {"recovery save",
             "Write it to a file, to keep away from this machine",
             {{"FILE", Option::Required, "It must not exist yet"},
              {"--renew", Option::Flag, "Make a new one first, for later backups"}},
             runRecoverySave},
            {"recovery open",
             "With your own key, make one that opens a single backup on another machine",
             {{"FOLDER", Option::Required, "It needs only the backup's backup.json"},
              {"--out", Option::Required, "Where to write it", "FILE"}},
             runRecoveryOpen}};
}

} // namespace countersign::cli
