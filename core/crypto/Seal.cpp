#include "crypto/Seal.h"

#include "crypto/Keys.h"
#include "crypto/Sodium.h"

namespace countersign {
namespace {

QByteArray binaryField(const QJsonObject& sealed, const QString& name)
{
    return QByteArray::fromBase64(sealed[name].toString().toLatin1());
}

Failure sealDamaged()
{
    return fail(ErrorCode::KeyUnavailable, "The key file is damaged.");
}

Result<QByteArray> deriveKey(const QJsonObject& sealed, const QString& passphrase)
{
    sodium::ensureReady();
    const QByteArray salt = binaryField(sealed, "salt");
    const auto passes = static_cast<size_t>(sealed["passes"].toInteger());
    const auto memory = static_cast<size_t>(sealed["memory"].toInteger());
    if (salt.size() != crypto_pwhash_SALTBYTES || passes > crypto_pwhash_OPSLIMIT_SENSITIVE
        || memory > crypto_pwhash_MEMLIMIT_SENSITIVE)
        return sealDamaged();

    // Keyboards and editors differ in how they compose accents.
    QByteArray typed = passphrase.normalized(QString::NormalizationForm_C).toUtf8();
    QByteArray key(crypto_secretbox_KEYBYTES, '\0');
    const int status
        = crypto_pwhash(sodium::out(key), sodium::length(key), typed.constData(), sodium::length(typed),
                        sodium::in(salt), passes, memory, crypto_pwhash_ALG_ARGON2ID13);
    sodium::wipe(typed);
    if (status != 0)
        return failWithErrno(ErrorCode::KeyUnavailable, "Cannot derive a key from the passphrase");
    return key;
}

} // namespace

Result<QJsonObject> sealWithPassphrase(QByteArray secret, const QString& passphrase)
{
    if (passphrase.size() < kMinPassphraseChars)
        return fail(ErrorCode::Usage,
                    QString("A passphrase needs at least %1 characters.").arg(kMinPassphraseChars));
    const QByteArray nonce = randomBytes(crypto_secretbox_NONCEBYTES);
    QJsonObject sealed{{"salt", QString(randomBytes(crypto_pwhash_SALTBYTES).toBase64())},
                       {"nonce", QString(nonce.toBase64())},
                       {"passes", qint64{crypto_pwhash_OPSLIMIT_INTERACTIVE}},
                       {"memory", qint64{crypto_pwhash_MEMLIMIT_INTERACTIVE}}};
    QByteArray key = TRY(deriveKey(sealed, passphrase));
    QByteArray box(secret.size() + crypto_secretbox_MACBYTES, '\0');
    crypto_secretbox_easy(sodium::out(box), sodium::in(secret), sodium::length(secret), sodium::in(nonce),
                          sodium::in(key));
    sodium::wipe(key);
    sodium::wipe(secret);
    sealed["box"] = QString(box.toBase64());
    return sealed;
}

Result<QByteArray> openWithPassphrase(const QJsonObject& sealed, const QString& passphrase)
{
    const QByteArray nonce = binaryField(sealed, "nonce");
    const QByteArray box = binaryField(sealed, "box");
    if (nonce.size() != crypto_secretbox_NONCEBYTES || box.size() < crypto_secretbox_MACBYTES)
        return sealDamaged();
    QByteArray key = TRY(deriveKey(sealed, passphrase));
    QByteArray secret(box.size() - crypto_secretbox_MACBYTES, '\0');
    const int status = crypto_secretbox_open_easy(sodium::out(secret), sodium::in(box), sodium::length(box),
                                                  sodium::in(nonce), sodium::in(key));
    sodium::wipe(key);
    if (status != 0)
        return fail(ErrorCode::KeyUnavailable, "That passphrase does not open the key file.");
    return secret;
}

Result<SealingKey> SealingKey::fromBytes(QByteArray bytes)
{
    static_assert(kSealingKeyBytes == crypto_aead_xchacha20poly1305_ietf_KEYBYTES);
    if (bytes.size() != kSealingKeyBytes)
        return fail(ErrorCode::KeyUnavailable, "The sealing key is damaged.");
    SealingKey key;
    key.m_key = sodium::guardedBytes(kSealingKeyBytes);
    std::copy_n(sodium::in(bytes), kSealingKeyBytes, key.m_key.get());
    sodium::wipe(bytes);
    return key;
}

QByteArray SealingKey::seal(const QByteArray& secret, const QByteArray& label) const
{
    const QByteArray nonce = randomBytes(crypto_aead_xchacha20poly1305_ietf_NPUBBYTES);
    QByteArray box(secret.size() + crypto_aead_xchacha20poly1305_ietf_ABYTES, '\0');
    crypto_aead_xchacha20poly1305_ietf_encrypt(
        sodium::out(box), nullptr, sodium::in(secret), sodium::length(secret), sodium::in(label),
        sodium::length(label), nullptr, sodium::in(nonce), m_key.get());
    return nonce + box;
}

Result<QByteArray> SealingKey::open(const QByteArray& sealed, const QByteArray& label) const
{
    const QByteArray box = sealed.mid(crypto_aead_xchacha20poly1305_ietf_NPUBBYTES);
    QByteArray secret(std::max<qsizetype>(box.size() - crypto_aead_xchacha20poly1305_ietf_ABYTES, 0), '\0');
    if (secret.isEmpty()
        || crypto_aead_xchacha20poly1305_ietf_decrypt(sodium::out(secret), nullptr, nullptr, sodium::in(box),
                                                      sodium::length(box), sodium::in(label),
                                                      sodium::length(label), sodium::in(sealed), m_key.get())
               != 0)
        return fail(ErrorCode::KeyUnavailable,
                    "A stored secret is damaged, or was sealed with another key. Set it again.");
    return secret;
}

} // namespace countersign
