#include "address/TeamAddress.h"

#include "address/Url.h"
#include "base/Tr.h"

#include <QRegularExpression>

namespace countersign {

Result<TeamAddress> TeamAddress::parse(const QString& text)
{
    static const QRegularExpression form(QRegularExpression::anchoredPattern(
        R"((?:countersign://)?([\w.-]+|\[[\da-fA-F:.]+\])(?::(\d{1,5}))?(?:/pin/([\w-]{43}))?/?)"));
    const QRegularExpressionMatch parts = form.match(text.trimmed());
    const auto url = Url::parse("https://" + parts.captured(1));
    const quint16 port = parts.hasCaptured(2) ? parts.captured(2).toUShort() : kUsualPort;
    if (!url || port == 0)
        return fail(ErrorCode::Usage, Tr::tr("That is not an executor's address. It looks like HOST:PORT or "
                                             "countersign://HOST:PORT/pin/…, and must be copied whole."));
    TeamAddress address{url->address().isEmpty() ? url->host() : url->address(), port};
    if (parts.hasCaptured(3))
        address.pin = TRY(Digest::fromBytes(
            QByteArray::fromBase64(parts.captured(3).toLatin1(), QByteArray::Base64UrlEncoding)));
    return address;
}

QString TeamAddress::text() const
{
    const QString place = kScheme + hostAndPort();
    return pin ? place + "/pin/"
                     + pin->bytes().toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals)
               : place;
}

QString TeamAddress::hostAndPort() const
{
    return (host.contains(':') ? '[' + host + ']' : host) + ':' + QString::number(port);
}

} // namespace countersign
