#include "Command.h"
#include "base/File.h"
#include "base/Limits.h"
#include "base/Text.h"
#include "client/Audit.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace countersign::cli {
namespace {

Result<Outcome> runExport(const Invocation& call)
{
    Session session = TRY(call.logIn());
    QJsonArray entries;
    TRY(exportAudit(session, [&](const QByteArray& line) -> Result<> {
        if (call.has("--json"))
            entries.append(QJsonDocument::fromJson(line).object());
        else
            std::puts(line.constData());
        return {};
    }));
    return Outcome{entries, {}};
}

Result<Outcome> runAuditVerify(const Invocation& call)
{
    const QByteArray kept
        = call.has("--checkpoint") ? TRY(readSmallFile(call.value("--checkpoint"), 16 * kKiB)) : QByteArray();
    if (call.has("--checkpoint") && kept.isEmpty())
        return fail(ErrorCode::InputInvalid, call.value("--checkpoint") + " is empty.");
    Session session = TRY(call.logIn());
    const AuditReport report = TRY(verifyAudit(session, decodeSavedText(kept)));
    return Outcome{report.toJson(), report.sentence()};
}

Result<Outcome> runCheckpoint(const Invocation& call)
{
    Session session = TRY(call.logIn());
    const AuditReport report = TRY(verifyAudit(session));
    return Outcome{report.toJson(), report.latestCheckpoint};
}

} // namespace

Commands auditCommands()
{
    return {{"audit", "The tamper-evident log"},
            {"audit export", "Print the entries that you may see, as JSON Lines", {}, runExport},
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
