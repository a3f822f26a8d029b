#pragma once

#include "base/FileSet.h"
#include "base/ReceiverReply.h"
#include "findings/Inspection.h"
#include "http/Headers.h"
#include "http/Proxy.h"
#include "platform/File.h"
#include "policy/ChangeRule.h"
#include "policy/EffectRule.h"

namespace countersign {

/// One artifact, or one set, on its way to one address.
struct DeliveryRequest {
    QString address; ///< As it was signed.
    EffectRule effect;
    QString artifact;
    QString name;
    QString mediaType;
    Digest digest;
    qint64 size = 0;
    QByteArray secret;
    QString authorities; ///< A PEM file of further certificate authorities, if it exists.
    Proxy proxy;
    ChangeRule changeRule; ///< For a database, as are the rows.
    Rows changes;
    std::vector<SetFile> files; ///< Only for a set. `digest` is then its manifest's.
    QStringList mediaTypes; ///< Of those files.
    Headers login; ///< For a form that a browser filled in.
    QByteArray json; ///< The file, if it is JSON that a read-back may be compared with field by field.
    QMap<QString, QString> replyFields; ///< From an earlier sending, for its read-back.
};

enum class DeliveryOutcome : std::uint8_t {
    Unsent, ///< Nothing left, or nothing was kept, so the same approval can be tried again.
    Refused, ///< The receiver said that it did not take it.
    NameTaken, ///< Refused, and another name may do.
    Outdated, ///< Nothing left, since the tool is no longer the one that was approved.
    Uncertain,
    Accepted,
    Verified,
};

struct DeliveryResult {
    DeliveryOutcome outcome = DeliveryOutcome::Uncertain;
    QString detail; ///< Its first line quotes no content. A second may.
    std::optional<ReceiverReply> reply;
    QMap<QString, QString> replyFields;
    bool wantsNewToken = false; ///< Nothing left, since the server would not have the one that it was shown.
};

inline DeliveryResult nameTaken()
{
    return {DeliveryOutcome::NameTaken, "Another file has that name there, and nothing is ever replaced."};
}

/// More than is kept, so that a secret in it is masked before it is cut.
ReceiverReply replyOf(qint64 status, const QString& text);

/// Has the last word before the receiver can have anything.
using Gate = std::function<Result<>()>;

DeliveryResult unsent(const Error& cause);

/// Whether stored bytes are still the ones that were approved.
Result<> checkIntact(const Result<Digest>& found, const Digest& approved);

/// None unless it is one of the ways to write true or false.
std::optional<bool> truthOf(const QString& text);
/// Whether a change set's text and a database's mean the same, as 1.50 and 1.5 do.
bool isSameValue(const QString& written, const QString& stored, ValueType type);

} // namespace countersign
