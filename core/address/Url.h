#pragma once

#include "base/Result.h"

#include <optional>

namespace countersign {

/// An http or https address in the one form that is matched, recorded and dialled. Where it is accepted, it
/// reads as the WHATWG URL Standard reads it, less a fragment and a host's trailing dot. Whatever that
/// standard would have to repair, and so other readers might take differently, is refused.
class Url {
public:
    static constexpr qsizetype kMaxChars = 8192;

    static Result<Url> parse(const QString& text);
    /// Where a redirect or link on this page leads.
    Result<Url> resolved(const QString& reference) const;

    const QString& scheme() const { return m_scheme; }
    /// In lower-case ASCII. An IPv6 address has its brackets.
    const QString& host() const { return m_host; }
    quint16 port() const { return m_port; }
    const QString& path() const { return m_path; }
    const std::optional<QString>& query() const { return m_query; }

    /// The host without brackets if it is an IP address, and otherwise empty.
    QString address() const;
    QString origin() const;
    QString text() const;

    bool operator==(const Url&) const = default;

private:
    Url() = default;

    QString m_scheme;
    QString m_host;
    quint16 m_port = 0;
    QString m_path;
    std::optional<QString> m_query;
};

} // namespace countersign
