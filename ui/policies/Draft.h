#pragma once

#include <QJsonObject>

namespace countersign::ui {

/// A policy that is being written, and the version that it began from. It is kept until it is applied or
/// discarded.
struct Draft {
    QString text;
    QString policy; ///< "tenant/name", or empty for a new one.
    qint64 baseVersion = 0;
    QString baseText;
    QJsonObject request; ///< For an address that this is to allow, if that is why it was begun.

    /// From an answer of `policy.get`.
    static Draft of(const QJsonObject& policy)
    {
        return {policy["text"].toString(), policy["id"].toString(), policy["version"].toInteger(),
                policy["text"].toString()};
    }

    QJsonObject toJson() const
    {
        return {{"text", text},
                {"policy", policy},
                {"base_version", baseVersion},
                {"base_text", baseText},
                {"request", request}};
    }

    static Draft fromJson(const QJsonObject& json)
    {
        return {json["text"].toString(), json["policy"].toString(), json["base_version"].toInteger(),
                json["base_text"].toString(), json["request"].toObject()};
    }
};

} // namespace countersign::ui
