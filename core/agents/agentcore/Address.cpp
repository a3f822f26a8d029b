#include "agents/agentcore/Address.h"

#include "base/File.h"
#include "base/Limits.h"
#include <QSslKey>
#include <QSslSocket>
#include <QUrl>

#include <openssl/x509.h>

namespace countersign::agentcore {
namespace {

/// Qt would find this out only at each handshake, and would tell nobody.
bool belongTogether(const QSslCertificate& certificate, const QSslKey& key)
{
    const QByteArray certificateBytes = certificate.toDer();
    const QByteArray keyBytes = key.toDer();
    const auto* certificateAt = reinterpret_cast<const unsigned char*>(certificateBytes.data());
    const auto* keyAt = reinterpret_cast<const unsigned char*>(keyBytes.data());
    const std::unique_ptr<X509, decltype(&X509_free)> parsed(
        d2i_X509(nullptr, &certificateAt, certificateBytes.size()), X509_free);
    const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> secret(
        d2i_AutoPrivateKey(nullptr, &keyAt, keyBytes.size()), EVP_PKEY_free);
    return parsed && secret && X509_check_private_key(parsed.get(), secret.get()) == 1;
}

Result<QSslConfiguration> tlsFrom(const QString& certificateFile, const QString& keyFile)
{
    if (certificateFile.isEmpty() || keyFile.isEmpty())
        return fail(ErrorCode::Usage, "TLS needs both --tls-certificate and --tls-key.");
    const auto chain = QSslCertificate::fromData(TRY(readSmallFile(certificateFile, kMiB)));
    if (chain.isEmpty())
        return fail(ErrorCode::InputInvalid, certificateFile + " holds no certificate in PEM.");
    const QSslKey key(TRY(readSmallFile(keyFile, kMiB)), chain.front().publicKey().algorithm());
    if (key.isNull() || !belongTogether(chain.front(), key))
        return fail(ErrorCode::InputInvalid,
                    keyFile
                        + " does not hold the certificate's RSA or EC key, in PEM and without a passphrase.");
    QSslConfiguration tls;
    tls.setProtocol(QSsl::TlsV1_2OrLater);
    tls.setPeerVerifyMode(QSslSocket::VerifyNone); // A client proves itself by signing each request.
    tls.setLocalCertificateChain(chain);
    tls.setPrivateKey(key);
    return tls;
}

} // namespace

Result<Address> Address::parse(const QString& text, const QString& certificateFile, const QString& keyFile)
{
    const QUrl url("//" + text, QUrl::StrictMode);
    Address address;
    address.m_host
        = url.host() == "localhost" ? QHostAddress(QHostAddress::LocalHost) : QHostAddress(url.host());
    if (address.m_host.isNull() || url.port() < 0 || url.authority().size() != text.size()
        || text.contains('@'))
        return fail(ErrorCode::Usage, "--listen takes an IP address and a port, such as 127.0.0.1:8731.");
    address.m_port = static_cast<quint16>(url.port());
    if (!certificateFile.isEmpty() || !keyFile.isEmpty())
        address.m_tls = TRY(tlsFrom(certificateFile, keyFile));
    else if (!address.m_host.isLoopback())
        return fail(ErrorCode::Usage, "Code and files would cross the network in the clear. To listen beyond "
                                      "loopback, give --tls-certificate and --tls-key.");
    return address;
}

} // namespace countersign::agentcore
