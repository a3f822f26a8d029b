#pragma once

#include "base/FileSet.h"
#include "findings/Inspection.h"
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
};

enum class DeliveryOutcome : std::uint8_t {
    Unsent, ///< Nothing left, or nothing was kept, so the same approval can be tried again.
    Refused, ///< The receiver said that it did not take it.
    NameTaken, ///< Refused, and another name may do.
    Uncertain,
    Accepted,
    Verified,
};

struct DeliveryResult {
    DeliveryOutcome outcome = DeliveryOutcome::Uncertain;
    QString detail; ///< Its first line quotes no content. A second may.
};

inline DeliveryResult nameTaken()
{
    return {DeliveryOutcome::NameTaken, "Another file has that name there, and nothing is ever replaced."};
}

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
