#include "delivery/BucketError.h"

#include <QRegularExpression>

namespace countersign {

BucketError BucketError::in(const QByteArray& body, const QByteArray& regionHeader)
{
    static const QRegularExpression codeElement(R"(<Code>([A-Za-z][A-Za-z0-9.]{0,63})</Code>)");
    static const QRegularExpression regionElement(R"(<Region>([a-z0-9-]{1,32})</Region>)");
    const QString text = QString::fromLatin1("<Region>" + regionHeader + "</Region>" + body);
    return {codeElement.match(text).captured(1), regionElement.match(text).captured(1)};
}

QString BucketError::describe(const QString& askedRegion) const
{
    QString words = code.isEmpty() ? QString() : QString(" The store's code is %1.").arg(code);
    if (!region.isEmpty() && region != askedRegion)
        words += QString(" The bucket is in %1, so its address needs region=%1.").arg(region);
    return words;
}

} // namespace countersign
