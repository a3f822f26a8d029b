#pragma once

#include "address/Url.h"

namespace countersign {

/// A rule such as `GET https://supplier.example/catalogue/*`. A star stands for any run of characters in the
/// path or the query. In a host it may only come first, as `*.`, and stands for one or more whole labels.
class UrlRule {
public:
    static Result<UrlRule> parse(const QString& text);

    const QString& method() const { return m_method; }
    QString text() const;

    bool allows(const QString& method, const Url& url) const;
    /// Whether it is for this scheme, host and port.
    bool isForSiteOf(const Url& url) const;
    /// Whether every request that `other` allows is one that this allows too.
    bool covers(const UrlRule& other) const;
    /// Those of `rules` that none of `others` covers. It does not try every pair.
    static QList<UrlRule> beyond(QList<UrlRule> rules, const QList<UrlRule>& others);

    bool operator==(const UrlRule&) const = default;

private:
    bool matches(const QString& method, const Url& url, const QByteArray& path,
                 const QByteArray& query) const;
    UrlRule(QString method, Url url, bool isForSubdomains);

    QString m_method;
    Url m_url; ///< Under a wildcard, its first label is a stand-in.
    bool m_isForSubdomains;
    // As they are compared.
    QByteArray m_path;
    QByteArray m_query;
};

} // namespace countersign
