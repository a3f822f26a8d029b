#include "base/Json.h"
#include "executor/Handlers.h"

#include <QJsonDocument>

namespace countersign::handle {
namespace {

constexpr qint64 kEntriesPerPage = 200;
constexpr qint64 kLeavesPerPage = 1000;

} // namespace

Reply listAudit(const Request& request)
{
    const qint64 before = request.header["after"].toInteger(std::numeric_limits<qint64>::max());
    const auto entries
        = request.store().log().entriesBefore(before, request.tenantsInView(), kEntriesPerPage);
    QJsonArray items;
    for (const LogEntry& entry : entries)
        items.append(QJsonDocument::fromJson(entry.text.toUtf8()).object());
    QJsonObject page{{"items", items}};
    if (std::ssize(entries) == kEntriesPerPage)
        page["next"] = entries.back().sequence;
    return page;
}

Reply getCheckpoints(const Request& request)
{
    const AuditLog& log = request.store().log();
    return QJsonObject{{"origin", log.origin()},
                       {"public_key_pem", log.publicKey().pem()},
                       {"notes", toJsonArray(log.checkpoints())}};
}

/// Another tenant's entries are given as their hashes alone, which is all that checking the tree takes.
Reply getLeaves(const Request& request)
{
    const QStringList tenants = request.tenantsInView();
    const auto entries = request.store().log().entriesFrom(request.number("after"), kLeavesPerPage);
    QJsonArray items;
    for (const LogEntry& entry : entries) {
        if (tenants.contains(entry.tenant))
            items.append(QJsonObject{{"entry", entry.text}});
        else
            items.append(QJsonObject{{"leaf", MerkleFrontier::leafHash(entry.text.toUtf8()).hex()}});
    }
    QJsonObject page{{"items", items}};
    if (std::ssize(entries) == kLeavesPerPage)
        page["next"] = entries.back().sequence + 1;
    return page;
}

} // namespace countersign::handle
