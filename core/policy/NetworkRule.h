#pragma once

#include "base/Limits.h"
#include "policy/UrlRule.h"

#include <vector>

namespace countersign {

/// A stored secret that the gateway adds to the requests that `rule` allows.
struct CredentialRule {
    QString secret;
    QString header;
    QString field; ///< Of a login form, in place of a header.
    UrlRule rule;

    bool operator==(const CredentialRule&) const = default;
};

/// An IP address and port that is exempt from the ban on local addresses.
struct PrivatePair {
    QString address;
    quint16 port = 0;

    static std::optional<PrivatePair> parse(const QString& text);
};

/// What a task may ask of the network. The default is nothing.
struct NetworkRule {
    QList<UrlRule> allow;
    QList<UrlRule> queries;
    std::vector<PrivatePair> privatePairs;
    std::vector<CredentialRule> credentials;
    qint64 maxDownload = 200 * kMiB;

    bool isOpen() const { return !allow.empty() || !queries.empty(); }
    QStringList texts() const;
    /// The first rule that allows it, if any does.
    const UrlRule* ruleFor(const QString& method, const Url& url) const;
    /// The refusal says what is allowed instead.
    Result<> check(const QString& method, const Url& url) const;
};

} // namespace countersign
