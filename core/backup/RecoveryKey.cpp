#include "backup/RecoveryKey.h"

#include "base/Limits.h"
#include "base/Text.h"
#include "platform/File.h"

#include <QRegularExpression>

namespace countersign::recovery_key {

QByteArray toText(const SigningKey& key)
{
    constexpr qsizetype kDigitsInGroup = 8;
    QByteArray text
        = "# This opens Countersign's backups. Keep it apart from them, and off the executor's machine.\n"
          "# To use it: countersign restore FOLDER --recovery-key THIS_FILE\n"
          "countersign-recovery";
    const QByteArray digits = key.seed().toHex();
    for (qsizetype at = 0; at < digits.size(); at += kDigitsInGroup)
        text += '-' + digits.sliced(at, kDigitsInGroup);
    return text + '\n';
}

Result<SigningKey> fromText(const QString& text)
{
    static const QRegularExpression form(R"(countersign-recovery((?:[\s-]*[0-9a-f]){64}))",
                                         QRegularExpression::CaseInsensitiveOption);
    const auto found = form.match(text);
    if (!found.hasMatch())
        return fail(ErrorCode::InputInvalid,
                    "That is not a recovery key, which is countersign-recovery and 64 hex digits.");
    return SigningKey::fromSeed(QByteArray::fromHex(found.captured(1).toLatin1()));
}

Result<SigningKey> fromFile(const QString& path)
{
    return fromText(decodeSavedText(TRY(readSmallFile(path, 64 * kKiB))));
}

} // namespace countersign::recovery_key
