#include "agents/FileContent.h"

#include <QStringDecoder>

namespace countersign {

QJsonObject textBlock(const QString& text)
{
    return {{"type", "text"}, {"text", text}};
}

QJsonObject imageBlock(const QByteArray& png)
{
    return {{"type", "image"}, {"mimeType", "image/png"}, {"data", QString::fromLatin1(png.toBase64())}};
}

std::optional<QString> plainTextOf(const QByteArray& bytes)
{
    if (bytes.contains('\0'))
        return std::nullopt;
    QStringDecoder decoder(QStringDecoder::Utf8,
                           QStringDecoder::Flag::Stateless | QStringDecoder::Flag::ConvertInitialBom);
    const QString text = decoder.decode(bytes);
    return text.toUtf8() == bytes ? std::optional(text) : std::nullopt;
}

} // namespace countersign
