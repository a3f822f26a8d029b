#include "decision/Receipt.h"

#include "base/Json.h"
#include "crypto/Merkle.h"
#include "crypto/MerkleProofs.h"
#include "decision/Envelope.h"

#include <QJsonDocument>

namespace countersign {

namespace {

Failure unsound(const QString& why)
{
    return fail(ErrorCode::ApprovalSignature, "This receipt does not hold. " + why);
}

/// The log's entries about the delivery, oldest first.
Result<std::vector<QJsonObject>> provenEntries(const QJsonObject& receipt, const PublicKey& logKey)
{
    const QJsonValue log = receipt["log"];
    const auto tree = Checkpoint::verify(log["checkpoint"].toString(), log["origin"].toString(), logKey);
    if (!tree)
        return unsound(tree.error().message);
    std::vector<QJsonObject> entries;
    qint64 last = -1;
    for (const QJsonObject& item : objectsOf(log["entries"])) {
        const QByteArray text = item["entry"].toString().toUtf8();
        const QJsonObject entry = QJsonDocument::fromJson(text).object();
        const qint64 index = entry["seq"].toInteger(-1);
        if (!provesInclusion(proofFromJson(item["proof"]).value_or(Proof()), index,
                             MerkleFrontier::leafHash(text), *tree))
            return unsound("One of its entries is not in the log.");
        if (entry["delivery"] != receipt["delivery"] || std::exchange(last, index) >= index)
            return unsound("Its entries are out of order, or about another delivery.");
        entries.push_back(entry);
    }
    return entries;
}

QString outcomeAfter(const QString& event)
{
    static const QMap<QString, QString> marks{
        {"marked_arrived", "accepted"}, {"marked_lost", "failed"}, {"stalled", "sending"}};
    const QString name = event.section('.', 1);
    return marks.value(name, name);
}

} // namespace

Result<VerifiedReceipt> VerifiedReceipt::of(const QJsonObject& receipt, const PublicKey& trusted)
{
    if (receipt["type"] != kReceiptType)
        return unsound("It is of a kind that this version does not know.");
    const PublicKey logKey = TRY(PublicKey::fromPem(receipt["log"]["public_key_pem"].toString()));
    const std::vector<QJsonObject> entries = TRY(provenEntries(receipt, logKey));
    const auto sending = std::find_if(entries.rbegin(), entries.rend(), [](const QJsonObject& entry) {
        return entry["event"] == "delivery.sending";
    });
    if (sending == entries.rend())
        return unsound("It has no entry for the sending.");

    VerifiedReceipt verified{.delivery = receipt["delivery"].toString(),
                             .outcome = outcomeAfter(entries.back()["event"].toString()),
                             .isLogTrusted = logKey == trusted,
                             .proof = sending->value("proof"),
                             .image = sending->value("image").toString()};
    verified.sent = TRY(parseTime((*sending)["time"].toString()));
    QJsonObject spent;
    bool isTrusted = verified.isLogTrusted;
    for (const QJsonObject& item : objectsOf(receipt["approvals"])) {
        const PublicKey key = TRY(PublicKey::fromPem(item["public_key_pem"].toString()));
        const Envelope envelope = TRY(Envelope::parse(compactJson(item["envelope"].toObject())));
        const Statement approval = TRY(envelope.open(key));
        if (const QJsonValue touched = sending->value("touches")[approval.id]; touched.isString())
            TRY(envelope.checkTouched(touched.toString()));
        if (approval.action != Action::Approve || (*sending)["sha256"] != approval.digest().hex()
            || (*sending)["destination_sha256"] != Digest::of(approval.binding.destination.toUtf8()).hex())
            return unsound("One of its approvals is for something other than what was sent.");
        TRY(checkInDate(approval, verified.sent));
        spent[approval.id] = key.fingerprint();
        isTrusted = isTrusted || key == trusted;
        verified.approvals.push_back(approval);
    }
    if (spent.isEmpty() || spent.size() != std::ssize(verified.approvals)
        || spent != (*sending)["approvals"].toObject())
        return unsound("Its approvals are not the ones that the log names.");
    if (!isTrusted)
        return unsound("The key that you gave is neither its log's nor an approver's.");
    return verified;
}

} // namespace countersign
