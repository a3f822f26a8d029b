#include "agents/agentcore/EarlyOutputs.h"

#include "agents/AgentLine.h"
#include "api/Artifacts.h"

#include <QRegularExpression>

#include <fnmatch.h>

#include <algorithm>

namespace countersign::agentcore {
namespace {

using OutputSizes = QMap<QString, std::optional<qint64>>;

bool isDeclared(const Allowances& allows, const QString& name)
{
    return std::ranges::any_of(allows.artifacts, [&](const FileAllowance& rule) {
        return rule.file == name
               || ::fnmatch(rule.file.toUtf8().constData(), name.toUtf8().constData(), 0) == 0;
    });
}

/// Where nothing is shared and nothing rehearsed, the folder cannot be listed, so each file that the policy
/// names is tried.
Result<OutputSizes> declaredOutputs(const RemoteSession& session, const Allowances& allows)
{
    static const QRegularExpression wildcard(R"([*?\[])");
    OutputSizes found;
    const auto listed = session.list("outputs");
    if (!listed && allows.shares == Shares::Nothing) {
        for (const FileAllowance& rule : allows.artifacts) {
            if (!rule.file.contains(wildcard))
                found.insert(rule.file, std::nullopt);
        }
        return found;
    }
    const FolderListing listing = TRY(listed);
    for (const FolderEntry& entry : listing.entries) {
        if (!entry.folder && isDeclared(allows, entry.name))
            found.insert(entry.name, entry.size);
    }
    return found;
}

} // namespace

EarlyOutputs::EarlyOutputs(TaskId task, QString policy)
    : m_task(std::move(task))
    , m_policy(std::move(policy))
{
}

Result<bool> EarlyOutputs::handIn(Client& client)
{
    if (TRY(client.ask(GetSession{m_task})).state != TaskState::Running)
        return true;
    const RemoteSession session(client, m_task);
    m_jobs.removeIf([&](qint64 job) {
        const auto news = session.await(job, 0s);
        return news ? news->hasEnded() : news.error().code == ErrorCode::NotFound;
    });
    if (!m_jobs.isEmpty()) // It may be half way through a file.
        return false;

    const OutputSizes outputs = TRY(declaredOutputs(session, TRY(ownPolicy(client, m_policy)).allows));
    bool isDone = true;
    for (auto output = outputs.cbegin(); output != outputs.cend(); ++output) {
        // One that is missing or refused must not hold up the others.
        isDone &= handInFile(client, output.key(), *output).value_or(true);
    }
    return isDone;
}

Result<bool> EarlyOutputs::handInFile(Client& client, const QString& name, std::optional<qint64> size)
{
    using enum ArtifactState;
    ArtifactId supersedes;
    if (const auto last = m_handedIn.constFind(name); last != m_handedIn.cend()) {
        const ArtifactState state = TRY(client.ask(GetArtifact{last->artifact})).state;
        if (state == Checking)
            return false;
        // The executor knows a file that it has already, unless that one is closed. What a person has turned
        // down must not come back unchanged, so if its size shows no change, it waits for the session's end.
        if (state != Candidate && state != Quarantined && state != Approved && size == last->size)
            return true;
        if (state == Candidate || state == Returned) // No approval is voided without being asked.
            supersedes = last->artifact;
    }
    const ArtifactId made = TRY(RemoteSession(client, m_task).submit("outputs/" + name, supersedes));
    m_handedIn.insert(name, {made, size});
    return true;
}

} // namespace countersign::agentcore
