#pragma once

#include "base/Digest.h"
#include "base/Enum.h"
#include "base/Time.h"
#include "client/Client.h"
#include "client/Executors.h"
#include "keyring/KeyStore.h"

#include <QJsonValue>
#include <QMap>

namespace countersign::cli {

constexpr const char* kHowToSaveRecoveryKey = " Save it: countersign recovery save FILE";

struct Option {
    enum Kind : std::uint8_t {
        Flag,
        Optional,
        Required,
        Repeated, ///< Given once for each value.
        List, ///< Required. Its values may also follow one another, or be joined by commas.
    };
    const char* name; ///< `--name`, or `NAME` for a positional one.
    Kind kind;
    const char* help;
    const char* valueName = "";
};

/// What a command has to say, for programs and for people.
struct Outcome {
    QJsonValue json;
    QString text;
    ExitStatus status = ExitStatus::Done;
};

/// The arguments that a command was given, and what follows from them.
class Invocation {
public:
    static Result<Invocation> of(const QMap<QString, QStringList>& arguments);

    bool has(const QString& name) const { return m_arguments.contains(name); }
    QString value(const QString& name) const { return values(name).value(0); }
    QStringList values(const QString& name) const { return m_arguments.value(name); }
    /// The values of a repeated NAME=VALUE option.
    Result<QMap<QString, QString>> pairs(const QString& name) const;
    Result<qint64> count(const QString& name, qint64 fallback) const;
    Result<Duration> duration(const QString& name, Duration fallback) const;
    Result<Digest> digest(const QString& name, const Digest& fallback) const;
    template <NamedEnum E>
    Result<E> choice(const QString& name, E fallback) const
    {
        if (const auto chosen = has(name) ? fromName<E>(value(name)) : fallback)
            return *chosen;
        return fail(ErrorCode::Usage, QString("%1 takes one of: %2.").arg(name, allNames<E>().join(", ")));
    }

    /// Of the executor that was chosen, which may be a team's.
    const Home& home() const { return m_home; }
    const Executors& executors() const { return m_executors; }
    const KeyStore& keys() const { return m_keys; }
    KeyPlace keyPlace() const;
    /// As `--as`, or else the agent in COUNTERSIGN_TOKEN, or else the person who ran `init`.
    Result<Client> logIn() const;
    /// `--tenant`, which may be left out by someone who has only one.
    Result<QString> tenant(const Client& client) const;

private:
    Invocation(QMap<QString, QStringList> arguments, Executors executors, Home home);

    QMap<QString, QStringList> m_arguments;
    Executors m_executors;
    Home m_home;
    KeyStore m_keys;
};

struct Command {
    const char* path; ///< "queue", or "policy apply".
    const char* summary;
    std::vector<Option> options;
    Result<Outcome> (*run)(const Invocation&) = nullptr; ///< None for a group of commands.
    const char* audience = "Other commands"; ///< Its heading in `--help`, which `allCommands` fills in.
};
using Commands = std::vector<Command>;

constexpr Option kTenantOption{"--tenant", Option::Optional, "Needed only if you belong to several", "T"};
constexpr Option kKeyFileOption{"--key-file", Option::Flag,
                                "Keep the key in a passphrase file, not the keyring"};
constexpr Option kNameArgument{"NAME", Option::Required, "Letters, digits, dots, dashes and underscores"};
constexpr Option kTaskArgument{"TASK", Option::Required, "Its id, from task list"};
constexpr Option kArtifactArgument{"ARTIFACT", Option::Required, "Its id, from queue or run"};
constexpr Option kSupersedesOption{"--supersedes", Option::Optional,
                                   "Make a new version of this file of yours, and void its approvals",
                                   "ARTIFACT"};
constexpr Option kTitleOption{"--title", Option::Optional, "A short line that reviewers will know it by",
                              "T"};
constexpr Option kSheetOption{"--sheet", Option::Optional, "Which of a workbook's sheets, from 1", "N"};
constexpr Option kPolicyFileArgument{"FILE", Option::Required, "A policy, in TOML"};
constexpr Option kRecoveryKeyOption{"--recovery-key", Option::Optional,
                                    "From recovery save, for when no operator's key is at hand", "FILE"};
constexpr Option kDryRunOption{"--dry-run", Option::Flag, "Only say what it would end"};
constexpr Option kDigestCheckOption{"--digest", Option::Optional,
                                    "Refuse unless the artifact has this SHA-256", "HEX"};

/// Waits for a task to end and be checked, and says how it went.
Result<Outcome> followTask(Client& client, const TaskId& id);

Result<Outcome> runInvite(const Invocation& call);

/// Every command, in the order of `--help`: by who uses it, with each group before its own commands.
Commands allCommands();

Commands setupCommands();
Commands statusCommands();
Commands overviewCommands();
Commands doctorCommands();
Commands imageCommands();
Commands teamCommands();
Commands demoCommands();
Commands taskCommands();
Commands timelineCommands();
Commands requestCommands();
Commands compareCommands();
Commands inspectCommands();
Commands reviewCommands();
Commands rowCommands();
Commands markCommands();
Commands approvalCommands();
Commands deliveryCommands();
Commands controlCommands();
Commands backupCommands();
Commands policyCommands();
Commands draftCommands();
Commands peopleCommands();
Commands tenantCommands();
Commands referenceCommands();
Commands secretCommands();
Commands auditCommands();
Commands searchCommands();
Commands agentCommands();
Commands connectorCommands();
Commands securityKeyCommands();

} // namespace countersign::cli
