#include "http/Headers.h"

#include <QRegularExpression>

namespace countersign {

namespace {

bool isNamed(const Headers::Field& field, QByteArrayView name)
{
    return field.name.compare(name, Qt::CaseInsensitive) == 0;
}

} // namespace

QByteArrayList Headers::values(QByteArrayView name) const
{
    QByteArrayList found;
    for (const Field& field : fields) {
        if (isNamed(field, name))
            found.append(field.value);
    }
    return found;
}

void Headers::remove(QByteArrayView name)
{
    std::erase_if(fields, [&](const Field& field) { return isNamed(field, name); });
}

void Headers::set(const QByteArray& name, const QByteArray& value)
{
    remove(name);
    fields.push_back({name, value});
}

bool Headers::hasAmbiguousFraming() const
{
    const QByteArrayList lengths = values("Content-Length");
    const QByteArrayList codings = values("Transfer-Encoding");
    if (!codings.isEmpty())
        return !lengths.isEmpty() || codings.join(',').toLower() != "chunked";
    return std::ranges::any_of(lengths, [&](const QByteArray& length) {
        return length != lengths.front() || length.isEmpty()
               || !std::ranges::all_of(length, [](char c) { return c >= '0' && c <= '9'; });
    });
}

void Headers::removeHopByHop()
{
    for (const QByteArray& named : values("Connection").join(',').split(','))
        remove(named.trimmed());
    for (const char* name :
         {"Connection", "Keep-Alive", "Proxy-Connection", "Proxy-Authorization", "Proxy-Authenticate", "TE",
          "Trailer", "Transfer-Encoding", "Upgrade", "Content-Length"})
        remove(name);
}

QString Headers::mediaType() const
{
    return QString::fromLatin1(value("Content-Type")).section(';', 0, 0).trimmed().toLower();
}

QJsonArray Headers::toJson() const
{
    QJsonArray pairs;
    for (const Field& field : fields)
        pairs.append(QJsonArray{QString::fromLatin1(field.name), QString::fromLatin1(field.value)});
    return pairs;
}

bool Headers::Field::isWellFormed() const
{
    static const QRegularExpression token(R"(\A[A-Za-z0-9!#$%&'*+.^_`|~-]+\z)");
    return token.match(QString::fromLatin1(name)).hasMatch() && isHeaderValue(value);
}

bool isHeaderValue(const QByteArray& value)
{
    return std::ranges::none_of(value, [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7F; });
}

} // namespace countersign
