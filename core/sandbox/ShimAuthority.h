#pragma once

#include "crypto/Certificate.h"

namespace countersign {

/// The throwaway certificates with which one cell's shim ends TLS. Only that cell trusts them. The gateway
/// makes the real connection, and checks the real certificate.
class ShimAuthority {
public:
    static Result<ShimAuthority> make();

    /// What the cell's clients are told to trust, as PEM.
    QByteArray certificate() const;
    /// The shim's key, and a certificate for it in this host's name, as PEM.
    Result<QByteArray> certify(const QString& host) const;
    /// The SHA-256 of the shim's public key, in base64, by which Chromium is told to trust it.
    QString keyPin() const;

private:
    ShimAuthority(TlsKey authorityKey, TlsKey shimKey, Certificate certificate);

    TlsKey m_authorityKey;
    TlsKey m_shimKey;
    Certificate m_certificate;
};

} // namespace countersign
