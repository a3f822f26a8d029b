#include "crypto/Keys.h"

#include "base/Digest.h"
#include "crypto/Sodium.h"

#include <QRegularExpression>

namespace countersign {
namespace {

/// The DER of a SubjectPublicKeyInfo for Ed25519, up to the key itself.
QByteArray keyInfoPrefix()
{
    return QByteArray::fromHex("302a300506032b6570032100");
}

QByteArray exchangeFormOf(const PublicKey& key)
{
    QByteArray bytes(crypto_box_PUBLICKEYBYTES, '\0');
    if (crypto_sign_ed25519_pk_to_curve25519(sodium::out(bytes), sodium::in(key.bytes())) != 0)
        qFatal("A valid key has no X25519 form");
    return bytes;
}

} // namespace

QByteArray randomBytes(qsizetype count)
{
    sodium::ensureReady();
    QByteArray bytes(count, '\0');
    randombytes_buf(bytes.data(), sodium::length(bytes));
    return bytes;
}

PublicKey::PublicKey(QByteArray bytes)
    : m_bytes(std::move(bytes))
{
}

Result<PublicKey> PublicKey::fromBytes(const QByteArray& bytes)
{
    sodium::ensureReady();
    if (bytes.size() != crypto_sign_PUBLICKEYBYTES
        || crypto_core_ed25519_is_valid_point(sodium::in(bytes)) != 1)
        return fail(ErrorCode::InputInvalid, "That is not an Ed25519 public key.");
    return PublicKey(bytes);
}

Result<PublicKey> PublicKey::fromPem(const QString& pem)
{
    static const QRegularExpression form(
        R"(-----BEGIN PUBLIC KEY-----([\sA-Za-z0-9+/=]+)-----END PUBLIC KEY-----)");
    const QByteArray der = QByteArray::fromBase64(form.match(pem).captured(1).toLatin1());
    if (!der.startsWith(keyInfoPrefix()))
        return fail(ErrorCode::InputInvalid,
                    "That is not an Ed25519 public key in PEM form (BEGIN PUBLIC KEY).");
    return fromBytes(der.sliced(keyInfoPrefix().size()));
}

QString PublicKey::pem() const
{
    return "-----BEGIN PUBLIC KEY-----\n" + (keyInfoPrefix() + m_bytes).toBase64()
           + "\n-----END PUBLIC KEY-----\n";
}

QString PublicKey::fingerprint() const
{
    const QByteArray wireForm
        = QByteArray::fromHex("0000000b") + "ssh-ed25519" + QByteArray::fromHex("00000020") + m_bytes;
    return "SHA256:" + Digest::of(wireForm).bytes().toBase64(QByteArray::OmitTrailingEquals);
}

bool PublicKey::verifies(QByteArrayView message, QByteArrayView signature) const
{
    return signature.size() == crypto_sign_BYTES
           && crypto_sign_verify_detached(sodium::in(signature), sodium::in(message), sodium::length(message),
                                          sodium::in(m_bytes))
                  == 0;
}

QByteArray PublicKey::seal(QByteArrayView secret) const
{
    QByteArray box(secret.size() + qsizetype{crypto_box_SEALBYTES}, '\0');
    if (crypto_box_seal(sodium::out(box), sodium::in(secret), sodium::length(secret),
                        sodium::in(exchangeFormOf(*this)))
        != 0)
        qFatal("A valid key could not be sealed to");
    return box;
}

SigningKey::SigningKey()
    : m_secret(sodium::guardedBytes(crypto_sign_SECRETKEYBYTES))
{
}

SigningKey SigningKey::generate()
{
    return *fromSeed(randomBytes(crypto_sign_SEEDBYTES));
}

Result<SigningKey> SigningKey::fromSeed(QByteArray seed)
{
    if (seed.size() != crypto_sign_SEEDBYTES)
        return fail(ErrorCode::KeyUnavailable, "The stored key is damaged.");
    SigningKey key;
    QByteArray unused(crypto_sign_PUBLICKEYBYTES, '\0');
    crypto_sign_seed_keypair(sodium::out(unused), key.m_secret.get(), sodium::in(seed));
    sodium::wipe(seed);
    return key;
}

QByteArray SigningKey::seed() const
{
    QByteArray bytes(crypto_sign_SEEDBYTES, '\0');
    crypto_sign_ed25519_sk_to_seed(sodium::out(bytes), m_secret.get());
    return bytes;
}

PublicKey SigningKey::publicKey() const
{
    QByteArray bytes(crypto_sign_PUBLICKEYBYTES, '\0');
    crypto_sign_ed25519_sk_to_pk(sodium::out(bytes), m_secret.get());
    return PublicKey(bytes);
}

QByteArray SigningKey::sign(QByteArrayView message) const
{
    QByteArray signature(crypto_sign_BYTES, '\0');
    crypto_sign_detached(sodium::out(signature), nullptr, sodium::in(message), sodium::length(message),
                         m_secret.get());
    return signature;
}

Result<QByteArray> SigningKey::unseal(QByteArrayView box) const
{
    QByteArray key(crypto_box_SECRETKEYBYTES, '\0');
    crypto_sign_ed25519_sk_to_curve25519(sodium::out(key), m_secret.get());
    QByteArray secret(std::max<qsizetype>(box.size() - qsizetype{crypto_box_SEALBYTES}, 0), '\0');
    const int status = crypto_box_seal_open(sodium::out(secret), sodium::in(box), sodium::length(box),
                                            sodium::in(exchangeFormOf(publicKey())), sodium::in(key));
    sodium::wipe(key);
    if (status != 0)
        return fail(ErrorCode::KeyUnavailable, "It is damaged, or was sealed to another key.");
    return secret;
}

} // namespace countersign
