#include "protocol/Tls.h"

#include "base/Limits.h"
#include "crypto/Certificate.h"
#include "platform/File.h"

#include <QFile>
#include <QSslKey>
#include <QSslSocket>

namespace countersign {

namespace {

constexpr Duration kSelfSignedLife = 20 * 365 * 24h;

QSslConfiguration modernOnly(QSslConfiguration tls)
{
    tls.setProtocol(QSsl::TlsV1_3OrLater);
    tls.setSslOption(QSsl::SslOptionDisableSessionTickets, true);
    tls.setSslOption(QSsl::SslOptionDisableSessionSharing, true);
    tls.setCaCertificates({});
    return tls;
}

Result<QSslConfiguration> makeClientIdentity()
{
    const TlsKey key = TRY(TlsKey::generate());
    const Certificate certificate
        = TRY(Certificate::selfSigned({"Countersign client", kSelfSignedLife}, key));
    QSslConfiguration tls;
    tls.setLocalCertificate(QSslCertificate(certificate.pem()));
    tls.setPrivateKey(QSslKey(key.pem(), QSsl::Ec));
    return modernOnly(tls);
}

} // namespace

Result<QSslConfiguration> readTlsIdentity(const QString& certificateFile, const QString& keyFile)
{
    const auto chain = QSslCertificate::fromData(TRY(readSmallFile(certificateFile, kMiB)));
    if (chain.isEmpty())
        return fail(ErrorCode::InputInvalid, certificateFile + " holds no certificate in PEM.");
    const QSslKey key(TRY(readSmallFile(keyFile, kMiB)), chain.front().publicKey().algorithm());
    if (key.isNull() || !Certificate::isForKey(chain.front().toDer(), key.toDer()))
        return fail(ErrorCode::InputInvalid,
                    keyFile
                        + " does not hold the certificate's RSA or EC key, in PEM and without a passphrase.");
    QSslConfiguration tls;
    tls.setLocalCertificateChain(chain);
    tls.setPrivateKey(key);
    return tls;
}

Result<> writeTlsIdentity(const QString& certificateFile, const QString& keyFile)
{
    const TlsKey key = TRY(TlsKey::generate());
    const Certificate certificate = TRY(Certificate::selfSigned(
        {"Countersign executor", kSelfSignedLife, {{"extendedKeyUsage", "serverAuth"}}}, key));
    TRY(writePrivateFile(keyFile, key.pem()));
    return writePrivateFile(certificateFile, certificate.pem());
}

QSslConfiguration forExecutor(QSslConfiguration identity)
{
    identity.setPeerVerifyMode(QSslSocket::QueryPeer);
    return modernOnly(identity);
}

Result<QSslConfiguration> forClientOf(const Home::Remote& remote)
{
    static const Result<QSslConfiguration> identity = makeClientIdentity();
    QSslConfiguration tls = TRY(identity);
    if (remote.address.pin) {
        tls.setPeerVerifyMode(QSslSocket::QueryPeer); // The caller checks the pin before it sends anything.
        return tls;
    }
    static const QList<QSslCertificate> system = QSslConfiguration::systemCaCertificates();
    tls.setCaCertificates(system);
    if (QFile::exists(remote.authorities))
        tls.addCaCertificates(QSslCertificate::fromData(TRY(readSmallFile(remote.authorities, kMiB))));
    tls.setPeerVerifyMode(QSslSocket::VerifyPeer);
    return tls;
}

Digest pinOf(const QSslCertificate& certificate)
{
    return Digest::of(certificate.publicKey().toDer());
}

QString channelBinding(const QSslCertificate& executor, const QSslCertificate& client)
{
    return Digest::of(executor.toDer()).hex() + ' ' + Digest::of(client.toDer()).hex();
}

} // namespace countersign
