#include "decision/Receipt.h"
#include "executor/access/Views.h"
#include "executor/handlers/Handlers.h"

#include <QJsonDocument>

namespace countersign::handle {

Result<QJsonObject> getReceipt(const Request& request, const GetReceipt& asked)
{
    constexpr qint64 kMaxEntries = 200;
    const auto [delivery, subject] = TRY(findDelivery(request.store(), request.caller, asked.id));
    if (!isShared(Shares::Output, subject.visibility, subject.context))
        return fail(ErrorCode::RoleMissing, "A receipt names the file, which is not shared with you.");

    if (view::destinationAsSeen(request.store(), delivery, subject) != delivery.destination)
        return fail(ErrorCode::RoleMissing,
                    "A receipt holds the whole of a web address, which only people may see.");
    const AuditLog& log = request.store().log();
    QJsonArray entries;
    QJsonObject spent;
    for (const LogEntry& entry :
         log.search({{delivery.tenant}, {delivery.artifact, delivery.id}, {delivery.id}}, 0, log.size(),
                    kMaxEntries)) {
        entries.prepend(
            QJsonObject{{"entry", entry.text}, {"proof", proofToJson(log.proofOfEntry(entry.sequence))}});
        if (spent.isEmpty())
            spent = QJsonDocument::fromJson(entry.text.toUtf8())["approvals"].toObject();
    }
    if (spent.isEmpty() || delivery.isUnsent || delivery.state == DeliveryState::Waiting
        || delivery.state == DeliveryState::Cancelled)
        return fail(ErrorCode::Conflict,
                    "There is no record of this delivery's being sent, so it has no receipt.");

    QJsonArray approvals;
    for (const DecisionRecord& decision : request.store().decisionsOn(delivery.artifact)) {
        if (!spent.contains(decision.id))
            continue;
        const Principal signer
            = referenced(request.store().principalWithCredential(spent.value(decision.id).toString()));
        approvals.append(
            QJsonObject{{"envelope", QJsonDocument::fromJson(decision.envelope.toUtf8()).object()},
                        {"public_key_pem", referenced(signer.key).pem()}});
    }
    return QJsonObject{{"type", kReceiptType},
                       {"delivery", delivery.id},
                       {"approvals", approvals},
                       {"log", QJsonObject{{"origin", log.origin()},
                                           {"public_key_pem", log.publicKey().pem()},
                                           {"checkpoint", log.latestCheckpoint()},
                                           {"entries", entries}}}};
}

Result<LogHead> getLogHead(const Request& request, const GetLogHead& asked)
{
    const AuditLog& log = request.store().log();
    return LogHead{log.origin(), log.publicKey().pem(), log.latestCheckpoint(),
                   log.proofOfGrowthFrom(asked.since)};
}

} // namespace countersign::handle
