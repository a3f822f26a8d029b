#include "Command.h"
#include "Format.h"
#include "base/Limits.h"
#include "base/Text.h"
#include "operations/Audit.h"
#include "operations/Witness.h"
#include "platform/File.h"
#include "wording/PlainStory.h"
#include "wording/Story.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace countersign::cli {
namespace {

Result<QDate> dayGiven(const Invocation& call, const QString& option)
{
    const QDate day = QDate::fromString(call.value(option), "yyyy-MM-dd");
    if (call.has(option) && !day.isValid())
        return fail(ErrorCode::Usage, option + " takes a day, such as 2030-01-31.");
    return day;
}

Result<AuditQuery> auditQueryGiven(const Invocation& call)
{
    AuditQuery query = auditQuery(call.value("--search"), call.value("--kind"));
    query.person = call.value("--person");
    const QDate first = TRY(dayGiven(call, "--from"));
    keepToDays(query, first, TRY(dayGiven(call, "--to")));
    return query;
}

/// Oldest first, as sentences.
Outcome storyOutcome(std::vector<AuditEntry> entries)
{
    std::ranges::reverse(entries);
    Rows lines;
    for (const AuditEntry& entry : entries)
        lines.push_back({formatTime(entry.time()), describeEntry(entry), describeSubject(entry)});
    return {encode(entries), entries.empty() ? "The log has no such entry." : alignColumns(lines)};
}

Result<Outcome> runAuditList(const Invocation& call)
{
    const AuditQuery query = TRY(auditQueryGiven(call));
    return TRY(call.logIn()).list(ListAudit{query, true}).map(storyOutcome);
}

Result<Outcome> runExport(const Invocation& call)
{
    const AuditQuery query = TRY(auditQueryGiven(call));
    Client client = TRY(call.logIn());
    QJsonArray entries;
    TRY(exportAudit(
        client,
        [&](const QByteArray& line) -> Result<> {
            if (call.has("--json"))
                entries.append(QJsonDocument::fromJson(line).object());
            else
                std::puts(line.constData());
            return {};
        },
        query));
    return Outcome{entries, {}};
}

Result<Outcome> runAuditVerify(const Invocation& call)
{
    const QByteArray kept
        = call.has("--checkpoint") ? TRY(readSmallFile(call.value("--checkpoint"), 16 * kKiB)) : QByteArray();
    if (call.has("--checkpoint") && kept.isEmpty())
        return fail(ErrorCode::InputInvalid, call.value("--checkpoint") + " is empty.");
    Client client = TRY(call.logIn());
    const AuditReport report = TRY(verifyAudit(client, decodeSavedText(kept)));
    return Outcome{encode(report), report.sentence()};
}

Result<Outcome> runCheckpoint(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const AuditReport report = TRY(verifyAudit(client));
    return Outcome{encode(report), report.latestCheckpoint};
}

Result<Outcome> runStory(const Invocation& call)
{
    const std::vector<AuditEntry> entries
        = TRY(TRY(call.logIn()).list(ListAudit{{call.value("ID")}, !call.has("--json")}));
    if (entries.empty() || call.value("ID").isEmpty())
        return fail(ErrorCode::NotFound,
                    QString("There is no artifact or task \"%1\".").arg(call.value("ID")));
    return storyOutcome(entries);
}

Result<Outcome> runLogKey(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const QString pem = TRY(logKeyOf(client)).pem();
    return Outcome{QJsonObject{{"public_key_pem", pem}}, pem.trimmed()};
}

Result<Outcome> runWitness(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const Witness witness(call.home());
    const qint64 entries = TRY(call.has("--accept") ? witness.accept(client) : witness.check(client));
    return Outcome{QJsonObject{{"entries", entries}},
                   QString("The log has %1 entries. The next check holds it to those.").arg(entries)};
}

} // namespace

Commands auditCommands()
{
    const std::vector<Option> filters{
        {"--search", Option::Optional, "Only those with all these words", "WORDS"},
        {"--kind", Option::Optional, "Only events that begin so, as in delivery", "K"},
        {"--person", Option::Optional, "Only what this account did, or had done to it", "NAME"},
        {"--from", Option::Optional, "Only from this day, in local time", "YYYY-MM-DD"},
        {"--to", Option::Optional, "Only until the end of this day", "YYYY-MM-DD"}};
    return {{"audit", "The tamper-evident log"},
            {"audit list", "Tell what happened, with the names of the files that you may see", filters,
             runAuditList},
            {"audit export", "Print the entries that you may see, as JSON Lines", filters, runExport},
            {"audit story",
             "Tell what happened to an artifact or a task, from the request on",
             {{"ID", Option::Required, "Its id"}},
             runStory},
            {"audit key", "Print the log's public key, with which receipts are checked", {}, runLogKey},
            {"audit witness",
             "Check that the log has only grown since you or your console last saw it",
             {{"--accept", Option::Flag, "Begin again from the log as it stands, as after a restore"}},
             runWitness},
            {"audit verify",
             "Check the log against its signed checkpoints",
             {{"--checkpoint", Option::Optional, "Also against one that you kept", "FILE"}},
             runAuditVerify},
            {"audit checkpoint",
             "Print the latest signed checkpoint, to keep somewhere else",
             {},
             runCheckpoint}};
}

} // namespace countersign::cli
