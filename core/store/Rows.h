#pragma once

#include "base/Codec.h"
#include "base/Json.h"
#include "crypto/Keys.h"
#include "crypto/SecurityKey.h"

#include <QJsonDocument>
#include <QVariantMap>

#include <exception>

namespace countersign {

/// The disk or the database let us down. No caller can mend that, so it unwinds to the edge of the request,
/// rolling back on the way.
struct StoreFailure : std::exception {
    explicit StoreFailure(Error cause, bool mayBeForRoom = false)
        : error(std::move(cause))
        , mayLackRoom(mayBeForRoom)
    {
    }
    Error error;
    bool mayLackRoom;
};

template <class Optional>
auto intact(Optional value)
{
    if (!value)
        throw StoreFailure({ErrorCode::Storage, "A stored record is damaged."});
    return std::move(*value);
}

using Row = QVariantMap;

/// A field as its column holds it. Whatever is not a number is as in JSON, and a record within a record is
/// JSON.
template <class T>
QVariant stored(const T& value)
{
    if constexpr (std::derived_from<T, QString>)
        return QString(value);
    else if constexpr (std::same_as<T, Time>)
        return stored(value.time_since_epoch());
    else if constexpr (std::same_as<T, Duration>)
        return qint64{value.count()};
    else if constexpr (std::integral<T> || (std::is_enum_v<T> && !NamedEnum<T>))
        return static_cast<qint64>(value);
    else if constexpr (std::same_as<T, std::optional<PublicKey>>)
        return value ? value->pem() : QString();
    else if constexpr (std::same_as<T, std::optional<SecurityKey>>)
        return value ? value->text() : QString();
    else if constexpr (NamedEnum<T> || std::same_as<T, Digest> || std::same_as<T, QByteArray>)
        return encode(value).toString();
    else if constexpr (codec::Sequence<T>)
        return QString::fromUtf8(QJsonDocument(encode(value).toArray()).toJson(QJsonDocument::Compact));
    else
        return QString::fromUtf8(compactJson(encodeObject(value)));
}

template <class T>
T column(const Row& row, const QString& name)
{
    const QVariant value = row[name];
    if constexpr (std::derived_from<T, QString>) {
        return value.toString();
    } else if constexpr (std::same_as<T, Time>) {
        return Time(Duration(value.toLongLong()));
    } else if constexpr (std::same_as<T, Duration> || std::integral<T>
                         || (std::is_enum_v<T> && !NamedEnum<T>)) {
        return static_cast<T>(value.toLongLong());
    } else if constexpr (std::same_as<T, std::optional<PublicKey>>) {
        return value.toString().isEmpty() ? T() : intact(PublicKey::fromPem(value.toString()));
    } else if constexpr (std::same_as<T, std::optional<SecurityKey>>) {
        return value.toString().isEmpty() ? T() : intact(SecurityKey::parse(value.toString()));
    } else if constexpr (NamedEnum<T> || std::same_as<T, Digest> || std::same_as<T, QByteArray>) {
        return intact(decode<T>(value.toString()));
    } else {
        const QJsonDocument json = QJsonDocument::fromJson(value.toString().toUtf8());
        if (codec::Optional<T> && json.isObject() && json.object().isEmpty())
            return T();
        return intact(decode<T>(json.isObject()  ? QJsonValue(json.object())
                                : json.isArray() ? QJsonValue(json.array())
                                                 : false));
    }
}

template <codec::Described Record>
Row toRow(const Record& record)
{
    Row row;
    codec::forEachField<Record>(
        [&](const QString& key, auto field) { row.insert(key, stored(record.*field)); });
    return row;
}

/// A record's `completeFromRow`, if it has one, adds what is not stored.
template <codec::Described Record>
Record fromRow(const Row& row)
{
    Record record;
    codec::forEachField<Record>([&](const QString& key, auto field) {
        record.*field = column<std::remove_cvref_t<decltype(record.*field)>>(row, key);
    });
    if constexpr (requires { record.completeFromRow(); })
        record.completeFromRow();
    return record;
}

} // namespace countersign
