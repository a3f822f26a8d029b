#pragma once

#include "base/Result.h"

#include <QHostAddress>
#include <QSslConfiguration>

#include <optional>

namespace countersign::serving {

/// Where a server listens. Holding one means that it is on loopback, or has TLS.
class Address {
public:
    /// `text` is such as 127.0.0.1:8731. The two files are PEM, and are given together or not at all.
    static Result<Address> parse(const QString& text, const QString& certificateFile, const QString& keyFile);

    const QHostAddress& host() const { return m_host; }
    quint16 port() const { return m_port; }
    const std::optional<QSslConfiguration>& tls() const { return m_tls; }

private:
    Address() = default;

    QHostAddress m_host;
    quint16 m_port = 0;
    std::optional<QSslConfiguration> m_tls;
};

} // namespace countersign::serving
