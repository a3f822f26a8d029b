#include "agents/Arguments.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace countersign {

namespace {

Failure mustBe(const QString& name, const QString& wanted)
{
    return fail(ErrorCode::Usage, QString("\"%1\" must be %2.").arg(name, wanted));
}

} // namespace

Arguments::Arguments(QJsonObject fields)
    : m_fields(std::move(fields))
{
}

Result<Arguments> Arguments::parse(const QByteArray& json)
{
    QJsonParseError error;
    const QJsonDocument document = QJsonDocument::fromJson(json, &error);
    if (json.isEmpty() || document.isObject())
        return Arguments(document.object());
    return fail(ErrorCode::Usage, document.isNull() ? "This is not JSON: " + error.errorString() + '.'
                                                    : "This is not a JSON object.");
}

bool Arguments::has(const QString& name) const
{
    return m_fields.contains(name) && !m_fields[name].isNull();
}

Result<QJsonValue> Arguments::field(const QString& name, QJsonValue::Type type, const QString& wanted) const
{
    if (!has(name))
        return mustBe(name, "given, as " + wanted);
    if (m_fields[name].type() != type)
        return mustBe(name, wanted);
    return m_fields[name];
}

Result<QString> Arguments::text(const QString& name, const std::optional<QString>& fallback) const
{
    if (fallback && !has(name))
        return *fallback;
    return TRY(field(name, QJsonValue::String, "a string")).toString();
}

Result<QString> Arguments::choice(const QString& name, const QStringList& choices,
                                  const std::optional<QString>& fallback) const
{
    if (fallback && !has(name))
        return *fallback;
    if (!choices.contains(m_fields[name].toString()))
        return mustBe(name, "one of: " + choices.join(", "));
    return m_fields[name].toString();
}

Result<qint64> Arguments::number(const QString& name, qint64 least, qint64 most,
                                 std::optional<qint64> fallback) const
{
    if (fallback && !has(name))
        return *fallback;
    const qint64 given = m_fields[name].toInteger(least - 1);
    if (given < least || given > most)
        return mustBe(name, QString("a whole number from %1 to %2").arg(least).arg(most));
    return given;
}

Result<bool> Arguments::flag(const QString& name) const
{
    return has(name) && TRY(field(name, QJsonValue::Bool, "true or false")).toBool();
}

Result<Arguments> Arguments::object(const QString& name) const
{
    if (!has(name))
        return Arguments();
    return Arguments(TRY(field(name, QJsonValue::Object, "an object")).toObject());
}

Result<QStringList> Arguments::texts(const QString& name) const
{
    const QJsonArray items = m_fields[name].toArray();
    QStringList found;
    for (const QJsonValue item : items) {
        if (item.isString())
            found << item.toString();
    }
    if (found.isEmpty() || found.size() != items.size())
        return mustBe(name, "a list of one or more strings");
    return found;
}

Result<std::vector<Arguments>> Arguments::objects(const QString& name) const
{
    const QJsonArray items = m_fields[name].toArray();
    std::vector<Arguments> found;
    for (const QJsonValue item : items) {
        if (item.isObject())
            found.emplace_back(item.toObject());
    }
    if (found.empty() || std::ssize(found) != items.size())
        return mustBe(name, "a list of one or more objects");
    return found;
}

Result<QByteArray> Arguments::content(const QString& asText, const QString& asBase64) const
{
    if (has(asText) == has(asBase64))
        return fail(ErrorCode::Usage, QString("Give either \"%1\" or \"%2\".").arg(asText, asBase64));
    if (has(asText))
        return TRY(text(asText)).toUtf8();
    QByteArray encoded = TRY(text(asBase64)).toLatin1();
    encoded.removeIf([](char each) { return each == '\n' || each == '\r'; });
    const auto decoded
        = QByteArray::fromBase64Encoding(std::move(encoded), QByteArray::AbortOnBase64DecodingErrors);
    if (!decoded)
        return mustBe(asBase64, "base64");
    return *decoded;
}

} // namespace countersign
