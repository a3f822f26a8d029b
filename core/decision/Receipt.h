#pragma once

#include "base/Limits.h"
#include "crypto/Keys.h"
#include "decision/Statement.h"

#include <QJsonObject>

namespace countersign {

constexpr const char* kReceiptType = "urn:countersign:receipt:v1";
constexpr qint64 kMaxReceiptBytes = 4 * kMiB;

/// What a delivery's receipt proves: who approved which bytes for where, and that the log records their
/// sending while those approvals held. docs/evidence.md has the format.
struct VerifiedReceipt {
    QString delivery;
    std::vector<Statement> approvals; ///< At least one. They agree on the bytes and the destination.
    Time sent;
    QString outcome; ///< The last that the receipt records.
    bool isLogTrusted
        = false; ///< If not, the trusted key was an approver's, and vouches for that approval alone.
    QJsonValue proof; ///< How many of its rows were proven, if it had any to prove.

    QString image; ///< The digest of the one that its task's cells had, if any.

    /// Needs no executor. `trusted` is the log's key or an approver's.
    static Result<VerifiedReceipt> of(const QJsonObject& receipt, const PublicKey& trusted);
};

} // namespace countersign
