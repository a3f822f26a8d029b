#pragma once

#include "base/Digest.h"
#include "base/Enum.h"
#include "base/Time.h"

#include <QJsonArray>
#include <QJsonObject>

#include <boost/describe/class.hpp>
#include <boost/describe/members.hpp>
#include <boost/mp11/algorithm.hpp>

#include <concepts>

namespace countersign {

/// Lists a struct's fields, once, for the codec. In JSON, `mediaType` is `media_type`.
#define DESCRIBE(Struct, ...) BOOST_DESCRIBE_STRUCT(Struct, (), (__VA_ARGS__))

/// An optional that is written as null, where a plain one would be left out.
template <class T>
struct Nullable : std::optional<T> {
    using std::optional<T>::optional;
    bool operator==(const Nullable&) const = default;
};

/// For a reader to whom a field that was withheld is the same as an empty one.
template <class T>
T orEmpty(const std::optional<T>& field)
{
    return field.value_or(T());
}

namespace codec {

template <class T>
concept Described = boost::describe::has_describe_members<T>::value;
template <class T>
concept Optional = std::derived_from<T, std::optional<typename T::value_type>>;
template <class T>
concept Sequence
    = std::same_as<T, std::vector<typename T::value_type>> || std::same_as<T, QList<typename T::value_type>>;

/// Such as a Url, which is valid once it exists.
template <class T>
concept Parsed = requires(const T& value) {
    { T::parse(value.text()) } -> std::same_as<Result<T>>;
};

/// Such as a Finding, which comes from a cell and so bounds what it reads.
template <class T>
concept SelfCoded = requires(const T& value) {
    { T::fromJson(value.toJson()) } -> std::same_as<T>;
};

QString keyOf(const char* field);
Failure notA(const char* kind);

/// Calls `visit` with the key and the member pointer of each field.
template <Described T, class Visit>
void forEachField(Visit visit)
{
    using namespace boost::describe;
    boost::mp11::mp_for_each<describe_members<T, mod_public | mod_inherited>>([&](auto field) {
        static const QString key = keyOf(field.name);
        visit(key, field.pointer);
    });
}

} // namespace codec

/// An optional field with no value is left out.
template <class T>
QJsonValue encode(const T& value)
{
    if constexpr (codec::Described<T>) {
        QJsonObject object;
        codec::forEachField<T>(
            [&](const QString& key, auto field) { object.insert(key, encode(value.*field)); });
        return object;
    } else if constexpr (codec::Optional<T>) {
        constexpr bool isNullable = std::same_as<T, Nullable<typename T::value_type>>;
        return value ? encode(*value) : QJsonValue(isNullable ? QJsonValue::Null : QJsonValue::Undefined);
    } else if constexpr (codec::SelfCoded<T>) {
        return value.toJson();
    } else if constexpr (std::same_as<T, QByteArray>) {
        return QString::fromLatin1(value.toBase64());
    } else if constexpr (codec::Sequence<T>) {
        QJsonArray array;
        for (const auto& item : value)
            array.append(encode(item));
        return array;
    } else if constexpr (NamedEnum<T>) {
        return nameOf(value);
    } else if constexpr (codec::Parsed<T>) {
        return value.text();
    } else if constexpr (std::same_as<T, Digest>) {
        return value.hex();
    } else if constexpr (std::same_as<T, Time>) {
        return formatTime(value);
    } else if constexpr (std::same_as<T, Duration>) {
        return qint64{value.count()};
    } else {
        return value;
    }
}

template <codec::Described T>
QJsonObject encodeObject(const T& value)
{
    return encode(value).toObject();
}

/// A field that is missing keeps its default. One that is unknown, or of another type, is an error.
template <class T>
Result<T> decode(const QJsonValue& json)
{
    if constexpr (codec::Described<T>) {
        if (!json.isObject())
            return codec::notA("an object");
        const QJsonObject object = json.toObject();
        Result<T> value = T();
        qsizetype known = 0;
        codec::forEachField<T>([&](const QString& key, auto field) {
            const QJsonValue given = object[key];
            if (!value || given.isUndefined())
                return;
            ++known;
            if (auto decoded = decode<std::remove_cvref_t<decltype(*value.*field)>>(given))
                *value.*field = std::move(*decoded);
            else
                value = fail(decoded.error().code, key + ": " + decoded.error().message);
        });
        return !value || known == object.size() ? value : codec::notA("an object with only the known fields");
    } else if constexpr (codec::Optional<T>) {
        return json.isNull() ? T() : T(TRY(decode<typename T::value_type>(json)));
    } else if constexpr (codec::Sequence<T>) {
        if (!json.isArray())
            return codec::notA("a list");
        T items;
        for (const QJsonValue item : json.toArray())
            items.push_back(TRY(decode<typename T::value_type>(item)));
        return items;
    } else if constexpr (std::same_as<T, bool>) {
        return json.isBool() ? Result<T>(json.toBool()) : codec::notA("true or false");
    } else if constexpr (std::same_as<T, qint64> || std::same_as<T, Duration>) {
        return json.toInteger(0) == json.toInteger(1) ? Result<T>(T(json.toInteger()))
                                                      : codec::notA("a whole number");
    } else if constexpr (codec::SelfCoded<T>) {
        return json.isObject() ? Result<T>(T::fromJson(json.toObject())) : codec::notA("an object");
    } else if constexpr (std::same_as<T, QJsonObject>) {
        return json.isObject() ? Result<T>(json.toObject()) : codec::notA("an object");
    } else {
        if (!json.isString())
            return codec::notA("text");
        if constexpr (NamedEnum<T>) {
            const auto named = fromName<T>(json.toString());
            return named ? Result<T>(*named) : codec::notA("one of the known names");
        } else if constexpr (std::same_as<T, QByteArray>) {
            return QByteArray::fromBase64(json.toString().toLatin1());
        } else if constexpr (codec::Parsed<T> || std::same_as<T, Digest>) {
            return T::parse(json.toString());
        } else if constexpr (std::same_as<T, Time>) {
            return parseTime(json.toString());
        } else {
            return json.toString();
        }
    }
}

} // namespace countersign
