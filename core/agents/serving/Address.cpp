#include "agents/serving/Address.h"

#include "protocol/Tls.h"

#include <QSslSocket>
#include <QUrl>

namespace countersign::serving {
namespace {

Result<QSslConfiguration> tlsFrom(const QString& certificateFile, const QString& keyFile)
{
    if (certificateFile.isEmpty() || keyFile.isEmpty())
        return fail(ErrorCode::Usage, "TLS needs both --tls-certificate and --tls-key.");
    QSslConfiguration tls = TRY(readTlsIdentity(certificateFile, keyFile));
    tls.setProtocol(QSsl::TlsV1_2OrLater);
    tls.setPeerVerifyMode(QSslSocket::VerifyNone); // A client proves itself in each request.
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

} // namespace countersign::serving
