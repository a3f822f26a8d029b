#pragma once

#include "base/Result.h"

#include <QUrl>

namespace countersign {

/// A rule such as `GET https://supplier.example/catalogue/*`, where a star stands for any run of characters
/// in the path or query.
class UrlRule {
public:
    static Result<UrlRule> parse(const QString& text);

    const QString& method() const { return m_method; }

    /// Whether every request that `other` allows is one that this allows too.
    bool covers(const UrlRule& other) const;

private:
    UrlRule(QString method, QUrl url);
    QString m_method;
    QUrl m_url;
};

} // namespace countersign
