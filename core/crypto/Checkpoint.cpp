#include "crypto/Checkpoint.h"

#include <QStringList>

namespace countersign {
namespace {

constexpr char kEd25519Algorithm = '\x01';
constexpr qsizetype kKeyIdBytes = 4;

QByteArray noteKeyId(const QString& name, const PublicKey& key)
{
    return Digest::of(name.toUtf8() + '\n' + kEd25519Algorithm + key.bytes()).bytes().first(kKeyIdBytes);
}

QString signatureLineStart(const QString& name)
{
    return "— " + name + ' ';
}

} // namespace

QString Checkpoint::sign(const SigningKey& key) const
{
    const QString text = origin + '\n' + QString::number(size) + '\n' + root.bytes().toBase64() + '\n';
    const QByteArray signature = noteKeyId(origin, key.publicKey()) + key.sign(text.toUtf8());
    return text + '\n' + signatureLineStart(origin) + signature.toBase64() + '\n';
}

Result<Checkpoint> Checkpoint::verify(const QString& note, const QString& origin, const PublicKey& key)
{
    const QString text = note.left(note.lastIndexOf("\n\n") + 1);
    const QStringList fields = text.split('\n');
    const QString start = signatureLineStart(origin);
    for (const QString& line : note.sliced(text.size()).split('\n')) {
        const QByteArray signature = QByteArray::fromBase64(line.mid(start.size()).toLatin1());
        if (!line.startsWith(start) || !signature.startsWith(noteKeyId(origin, key))
            || !key.verifies(text.toUtf8(), signature.sliced(kKeyIdBytes)))
            continue;
        const auto root = Digest::fromBytes(QByteArray::fromBase64(fields.value(2).toLatin1()));
        if (root && fields[0] == origin)
            return Checkpoint{origin, fields[1].toLongLong(), *root};
    }
    return fail(ErrorCode::AuditBroken, "A checkpoint is not signed by this log's key.");
}

QString Checkpoint::verifierKey(const QString& origin, const PublicKey& key)
{
    return origin + '+' + noteKeyId(origin, key).toHex() + '+' + (kEd25519Algorithm + key.bytes()).toBase64();
}

} // namespace countersign
