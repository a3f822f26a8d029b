#include "outbound/Delivery.h"

#include <QDateTime>
#include <QRegularExpression>

namespace countersign {

namespace {

/// Its digits and their scale, with no rounding.
QString exactNumber(const QString& text)
{
    static const QRegularExpression form(R"(\A([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([-+]?\d{1,4}))?\z)");
    static const QRegularExpression leadingZeros(R"(\A0+)");
    const auto parts = form.match(text);
    QString digits = QString(parts.captured(2) + parts.captured(3)).remove(leadingZeros);
    qsizetype scale = parts.captured(4).toInt() - parts.capturedLength(3);
    for (; digits.endsWith('0'); ++scale)
        digits.chop(1);
    if (!parts.hasMatch() || digits.isEmpty())
        return parts.hasMatch() ? "0" : text;
    return parts.captured(1).remove('+') + digits + 'e' + QString::number(scale);
}

} // namespace

DeliveryResult unsent(const Error& cause)
{
    return {DeliveryOutcome::Unsent, "Nothing was sent. " + cause.message};
}

ReceiverReply replyOf(qint64 status, const QString& text)
{
    return {status, text.left(4 * ReceiverReply::kMaxChars).trimmed()};
}

Result<> checkIntact(const Result<Digest>& found, const Digest& approved)
{
    if (TRY(found) != approved)
        return fail(ErrorCode::ApprovalPayload,
                    QString("The stored file is damaged: its bytes are not the ones that were approved. "
                            "Put blobs/%1 back from a backup.")
                        .arg(approved.hex()));
    return {};
}

std::optional<bool> truthOf(const QString& text)
{
    const qsizetype at = QStringList{"true", "yes", "1", "false", "no", "0"}.indexOf(text.toLower());
    return at < 0 ? std::nullopt : std::optional(at < 3);
}

bool isSameValue(const QString& written, const QString& stored, ValueType type)
{
    const QString found = stored.trimmed();
    if (written == found)
        return true;
    if (type == ValueType::Number || type == ValueType::Integer)
        return exactNumber(written) == exactNumber(found);
    if (type == ValueType::Boolean)
        return truthOf(written) && truthOf(written) == truthOf(found);
    const QDateTime time = QDateTime::fromString(written, Qt::ISODateWithMs);
    return type == ValueType::DateTime && time.isValid()
           && time == QDateTime::fromString(found, Qt::ISODateWithMs);
}

} // namespace countersign
