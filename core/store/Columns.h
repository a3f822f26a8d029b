#pragma once

#include "base/Digest.h"
#include "base/Enum.h"
#include "base/Time.h"
#include "store/Database.h"

#include <QJsonDocument>

/// How records' fields go into rows and come out again.
namespace countersign::columns {

template <class Optional>
auto intact(Optional value)
{
    if (!value)
        throw StoreFailure({ErrorCode::Storage, "A stored record is damaged."});
    return std::move(*value);
}

inline QVariant stored(Time time)
{
    return qint64{time.time_since_epoch().count()};
}

template <class Json>
QVariant stored(const Json& json)
{
    return QString::fromUtf8(QJsonDocument(json).toJson(QJsonDocument::Compact));
}

class Columns {
public:
    explicit Columns(const Row& row)
        : m_row(row)
    {
    }

    QString text(const char* name) const { return m_row[name].toString(); }
    qint64 number(const char* name) const { return m_row[name].toLongLong(); }
    Time time(const char* name) const { return Time(Duration(number(name))); }
    Digest digest(const char* name) const { return intact(Digest::parse(text(name))); }
    QJsonDocument json(const char* name) const
    {
        const QJsonDocument document = QJsonDocument::fromJson(text(name).toUtf8());
        return intact(document.isNull() ? std::nullopt : std::optional(document));
    }
    template <NamedEnum E>
    E state() const
    {
        return intact(fromName<E>(text("state")));
    }

private:
    const Row& m_row;
};

} // namespace countersign::columns
