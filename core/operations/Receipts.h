#pragma once

#include "client/Client.h"
#include "decision/Receipt.h"

namespace countersign {

/// In ASCII, which survives mail and editors.
QByteArray receiptText(const QJsonObject& receipt);
Result<QJsonObject> saveReceipt(Client& client, const DeliveryId& deliveryId, const QString& path);

/// Nothing if this text is something else, such as a lone approval.
std::optional<QJsonObject> receiptIn(const QByteArray& text);

struct CheckedReceipt {
    DeliveryId delivery;
    QStringList signers;
    QString name;
    Digest sha256;
    QString destination;
    Time sent;
    QString state;
    bool logTrusted = false;
    QString sentence;
    bool verified = true;
};
DESCRIBE(CheckedReceipt, delivery, signers, name, sha256, destination, sent, state, logTrusted, sentence,
         verified)

/// Holds a receipt to a key and to the file that it should cover, offline.
Result<CheckedReceipt> checkReceipt(const QJsonObject& receipt, const PublicKey& trusted,
                                    const QString& filePath);

/// What was found to be covered by an approval.
struct Covered {
    QString name;
    Digest sha256;
};
/// Whether the file at `path` is one that was signed for. For a set, `path` may be its folder, which must
/// hold all of it and nothing else.
Result<Covered> checkCovers(const Statement& approval, const QString& path);

} // namespace countersign
