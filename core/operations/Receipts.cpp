#include "operations/Receipts.h"

#include "api/Deliveries.h"
#include "base/Json.h"
#include "base/Text.h"
#include "base/Tr.h"
#include "findings/Inspection.h"
#include "platform/File.h"

#include <QDir>
#include <QJsonDocument>

namespace countersign {
namespace {

Result<Covered> checkCoversFolder(const Statement& approval, const QDir& folder)
{
    QStringList others
        = folder.entryList(QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot);
    for (const Statement& file : approval.byFile()) {
        if (!others.removeOne(file.subjectName) || !checkCovers(file, folder.filePath(file.subjectName)))
            return fail(ErrorCode::ApprovalPayload,
                        Tr::tr("%1 is missing, or is not the file that was approved.").arg(file.subjectName));
    }
    if (readSmallFile(folder.filePath(kManifestName), kMaxEnvelopeBytes) == manifestOf(approval.setFiles()))
        others.removeOne(kManifestName);
    if (!others.isEmpty())
        return fail(ErrorCode::ApprovalPayload,
                    Tr::tr("%1 is not part of the set that was approved.").arg(visible(others.first())));
    return Covered{setFolderIn(approval.binding.destination), approval.digest()};
}

} // namespace

QByteArray receiptText(const QJsonObject& receipt)
{
    return QJsonDocument(receipt).toJson().replace("—",
                                                   "\\u2014"); // A checkpoint's signature begins with one.
}

Result<QJsonObject> saveReceipt(Client& client, const DeliveryId& deliveryId, const QString& path)
{
    QJsonObject receipt = TRY(client.ask(GetReceipt{deliveryId}));
    TRY(writePrivateFile(path, receiptText(receipt)));
    return receipt;
}

std::optional<QJsonObject> receiptIn(const QByteArray& text)
{
    const auto json = parseStrictJson(text);
    return json && json->contains("approvals") ? std::optional(*json) : std::nullopt;
}

Result<Covered> checkCovers(const Statement& approval, const QString& path)
{
    if (approval.isForSet() && QFileInfo(path).isDir())
        return checkCoversFolder(approval, QDir(path));
    const File file = TRY(File::openToRead(path));
    const Digest digest = TRY(file.digest());
    std::optional<Covered> covered;
    for (const Statement& each : approval.byFile()) {
        if (file.size() == each.binding.size && digest == each.subjectDigest
            && (!covered || each.subjectName == QFileInfo(path).fileName()))
            covered = {each.subjectName, digest};
    }
    if (!covered)
        return fail(ErrorCode::ApprovalPayload, Tr::tr("This is not the file that was approved."));
    return *covered;
}

Result<CheckedReceipt> checkReceipt(const QJsonObject& receipt, const PublicKey& trusted,
                                    const QString& filePath)
{
    const VerifiedReceipt proven = TRY(VerifiedReceipt::of(receipt, trusted));
    const Statement& first = proven.approvals.front();
    const Covered covered = TRY(checkCovers(first, filePath));
    QStringList signers;
    for (const Statement& approval : proven.approvals)
        signers.append(approval.signer);
    const auto counts = decode<ProofCounts>(proven.proof);
    const QString sentence
        = (counts ? counts->describe() + ". " : QString())
          + (proven.image.isEmpty() ? QString()
                                    : Tr::tr("It was made in the image %1. ").arg(visible(proven.image)))
          + Tr::tr("%1 approved these bytes for %2. Sending began at %3, and the last outcome in this "
                   "receipt is: "
                   "%4.%5")
                .arg(visible(signers.join(Tr::tr(" and "))), visible(first.binding.destination),
                     formatTime(proven.sent), visible(proven.outcome),
                     proven.isLogTrusted
                         ? ""
                         : Tr::tr(" Your key vouches only for its owner's approval. To trust the "
                                  "rest, use the log's key."));
    return CheckedReceipt{
        proven.delivery, signers,        covered.name,        covered.sha256, first.binding.destination,
        proven.sent,     proven.outcome, proven.isLogTrusted, sentence};
}

} // namespace countersign
