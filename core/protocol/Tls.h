#pragma once

#include "platform/Home.h"

#include <QSslConfiguration>

namespace countersign {

/// A configuration that presents this chain. Both files are PEM.
Result<QSslConfiguration> readTlsIdentity(const QString& certificateFile, const QString& keyFile);
/// Makes a key and a self-signed certificate for it, which clients know by its pin.
Result<> writeTlsIdentity(const QString& certificateFile, const QString& keyFile);

/// Both allow TLS 1.3 alone, and no resumption. A client shows a certificate too, whose key lives only as
/// long as its process. That proves nothing by itself: it is there to be named in `channelBinding`.
QSslConfiguration forExecutor(QSslConfiguration identity);
Result<QSslConfiguration> forClientOf(const Home::Remote& remote);

Digest pinOf(const QSslCertificate& certificate);
/// The certificates at both ends. Whoever relays a login lacks the client's key, even with the executor's in
/// hand, so the two connections differ in this.
QString channelBinding(const QSslCertificate& executor, const QSslCertificate& client);

} // namespace countersign
