#pragma once

#include "base/Result.h"

#include <QJsonArray>
#include <QJsonObject>

#include <vector>

namespace countersign {

QByteArray compactJson(const QJsonObject& object);

/// For signed documents. QJsonDocument alone would accept repeated keys, stray escapes and fractions, so
/// that two readers could see different things under one signature.
Result<QJsonObject> parseStrictJson(const QByteArray& bytes);

QStringList stringsOf(const QJsonValue& array);
std::vector<QJsonObject> objectsOf(const QJsonValue& array);

inline QJsonArray toJsonArray(const QStringList& strings)
{
    return QJsonArray::fromStringList(strings);
}

template <class T>
QJsonArray toJsonArray(const std::vector<T>& items)
{
    QJsonArray array;
    for (const T& item : items) {
        if constexpr (requires { item.toJson(); })
            array.append(item.toJson());
        else if constexpr (std::is_same_v<T, QStringList>)
            array.append(toJsonArray(item));
        else
            array.append(item);
    }
    return array;
}

template <class T>
std::vector<T> fromJsonArray(const QJsonValue& array)
{
    std::vector<T> items;
    for (const QJsonValue item : array.toArray()) {
        if constexpr (std::is_same_v<T, QStringList>)
            items.push_back(stringsOf(item));
        else if constexpr (std::is_same_v<T, QJsonObject>)
            items.push_back(item.toObject());
        else if constexpr (std::is_same_v<T, qint64>)
            items.push_back(item.toInteger());
        else
            items.push_back(T::fromJson(item.toObject()));
    }
    return items;
}

} // namespace countersign
