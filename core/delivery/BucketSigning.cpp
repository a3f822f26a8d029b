#include "delivery/BucketSigning.h"

#include <QMap>
#include <QMessageAuthenticationCode>

namespace countersign {

void signForBucket(HttpCall& call, const Digest& payload, const QByteArray& keys, const QString& region,
                   const QDateTime& now)
{
    const QByteArrayList key = keys.split(':');
    const QByteArray time = now.toUTC().toString("yyyyMMdd'T'HHmmss'Z'").toLatin1();
    call.headers << "Host: " + call.url.section('/', 2, 2).toLatin1() << "x-amz-date: " + time
                 << "x-amz-content-sha256: " + payload.hex().toLatin1();
    if (key.size() > 2)
        call.headers << "x-amz-security-token: " + key[2];

    QMap<QByteArray, QByteArray> fields;
    for (const QByteArray& header : call.headers) {
        const qsizetype colon = header.indexOf(':');
        fields[header.left(colon).toLower()] = header.mid(colon + 1).simplified();
    }
    const QByteArray names = fields.keys().join(';');
    QByteArrayList request{call.method, '/' + call.url.section('/', 3).toLatin1(), {}};
    for (const auto& [name, value] : fields.asKeyValueRange())
        request << name + ':' + value;
    request << QByteArray() << names << payload.hex().toLatin1();

    const QByteArrayList scope{time.left(8), region.toLatin1(), "s3", "aws4_request"};
    const QByteArrayList statement{"AWS4-HMAC-SHA256", time, scope.join('/'),
                                   Digest::of(request.join('\n')).hex().toLatin1()};
    QByteArray signature = "AWS4" + key.value(1);
    for (const QByteArray& part : scope + QByteArrayList{statement.join('\n')})
        signature = QMessageAuthenticationCode::hash(part, signature, QCryptographicHash::Sha256);
    call.headers << "Authorization: AWS4-HMAC-SHA256 Credential=" + key.value(0) + '/' + scope.join('/')
                        + ", SignedHeaders=" + names + ", Signature=" + signature.toHex();
}

} // namespace countersign
