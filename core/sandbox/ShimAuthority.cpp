#include "sandbox/ShimAuthority.h"

#include "address/Url.h"

namespace countersign {

namespace {

constexpr Duration kShimCertificateLife = 365 * 24h;

} // namespace

ShimAuthority::ShimAuthority(TlsKey authorityKey, TlsKey shimKey, Certificate certificate)
    : m_authorityKey(std::move(authorityKey))
    , m_shimKey(std::move(shimKey))
    , m_certificate(std::move(certificate))
{
}

Result<ShimAuthority> ShimAuthority::make()
{
    const TlsKey key = TRY(TlsKey::generate());
    const Certificate certificate = TRY(Certificate::selfSigned({"Countersign cell",
                                                                 kShimCertificateLife,
                                                                 {{"basicConstraints", "critical,CA:TRUE"},
                                                                  {"keyUsage", "critical,keyCertSign"},
                                                                  {"subjectKeyIdentifier", "hash"}}},
                                                                key));
    const TlsKey shimKey = TRY(TlsKey::generate());
    return ShimAuthority(key, shimKey, certificate);
}

QByteArray ShimAuthority::certificate() const
{
    return m_certificate.pem();
}

Result<QByteArray> ShimAuthority::certify(const QString& host) const
{
    // The name is the cell's. Once parsed, it has nothing that OpenSSL would take for another setting.
    const auto url = Url::parse("https://" + host);
    const QString name = !url                       ? "DNS:invalid"
                         : url->address().isEmpty() ? "DNS:" + url->host()
                                                    : "IP:" + url->address();
    const Certificate leaf = TRY(m_certificate.issue({"Countersign shim",
                                                      kShimCertificateLife,
                                                      {{"subjectAltName", name.toLatin1()},
                                                       {"extendedKeyUsage", "serverAuth"},
                                                       {"authorityKeyIdentifier", "keyid"}}},
                                                     m_shimKey, m_authorityKey));
    return m_shimKey.pem() + leaf.pem();
}

QString ShimAuthority::keyPin() const
{
    return m_shimKey.digest().bytes().toBase64();
}

} // namespace countersign
