#include "crypto/SecurityKey.h"

#include "base/Digest.h"
#include "crypto/Keys.h"

#include <QCryptographicHash>
#include <QtEndian>

#include <openssl/ec.h>
#include <openssl/x509.h>

namespace countersign {
namespace {

constexpr const char* kEd25519Type = "sk-ssh-ed25519@openssh.com";
constexpr const char* kP256Type = "sk-ecdsa-sha2-nistp256@openssh.com";
constexpr const char* kSshSigMagic = "SSHSIG";
constexpr char kUserWasPresent = 0x01;
constexpr qsizetype kLengthBytes = 4;

/// Reads SSH's strings. Once it has run short, all that it gives is empty.
class SshReader {
public:
    explicit SshReader(QByteArray bytes)
        : m_rest(std::move(bytes))
    {
    }

    QByteArray take(qint64 count)
    {
        m_isSound = m_isSound && count <= m_rest.size();
        const QByteArray taken = m_isSound ? m_rest.first(count) : QByteArray();
        m_rest.remove(0, taken.size());
        return taken;
    }

    QByteArray string()
    {
        const QByteArray length = take(kLengthBytes);
        return m_isSound ? take(qFromBigEndian<quint32>(length.constData())) : QByteArray();
    }

    bool endedWell() const { return m_isSound && m_rest.isEmpty(); }

private:
    QByteArray m_rest;
    bool m_isSound = true;
};

QByteArray sshString(const QByteArray& bytes)
{
    QByteArray length(kLengthBytes, '\0');
    qToBigEndian(static_cast<quint32>(bytes.size()), length.data());
    return length + bytes;
}

const unsigned char* unsignedOf(const QByteArray& bytes)
{
    return reinterpret_cast<const unsigned char*>(bytes.constData());
}

using P256Key = std::unique_ptr<EVP_PKEY, void (*)(EVP_PKEY*)>;

/// Null unless the point is on the curve.
P256Key p256KeyAt(const QByteArray& point)
{
    constexpr qsizetype kPointBytes = 65;
    const QByteArray keyInfo
        = QByteArray::fromHex("3059301306072a8648ce3d020106082a8648ce3d030107034200") + point;
    const unsigned char* start = unsignedOf(keyInfo);
    return {point.size() == kPointBytes ? d2i_PUBKEY(nullptr, &start, keyInfo.size()) : nullptr,
            EVP_PKEY_free};
}

bool p256Verifies(const QByteArray& point, const QByteArray& message, const QByteArray& signature)
{
    SshReader reader(signature);
    const auto number = [&] {
        const QByteArray bytes = reader.string();
        return BN_bin2bn(unsignedOf(bytes), static_cast<int>(bytes.size()), nullptr);
    };
    const std::unique_ptr<ECDSA_SIG, void (*)(ECDSA_SIG*)> pair(ECDSA_SIG_new(), ECDSA_SIG_free);
    BIGNUM* r = number();
    BIGNUM* s = number();
    if (!pair || ECDSA_SIG_set0(pair.get(), r, s) != 1) {
        BN_free(r);
        BN_free(s);
        return false;
    }
    QByteArray der(std::max(i2d_ECDSA_SIG(pair.get(), nullptr), 0), '\0');
    auto* end = reinterpret_cast<unsigned char*>(der.data());
    const P256Key key = p256KeyAt(point);
    const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    return reader.endedWell() && key && context && !der.isEmpty() && i2d_ECDSA_SIG(pair.get(), &end) > 0
           && EVP_DigestVerifyInit(context.get(), nullptr, EVP_sha256(), nullptr, key.get()) == 1
           && EVP_DigestVerify(context.get(), unsignedOf(der), der.size(), unsignedOf(message),
                               message.size())
                  == 1;
}

} // namespace

Result<SecurityKey> SecurityKey::parse(const QString& line)
{
    return fromWire(QByteArray::fromBase64(line.simplified().section(' ', 1, 1).toLatin1()));
}

Result<SecurityKey> SecurityKey::fromWire(const QByteArray& wire)
{
    SshReader reader(wire);
    SecurityKey key;
    key.m_wire = wire;
    key.m_type = reader.string();
    const bool isP256 = key.m_type == kP256Type && reader.string() == "nistp256";
    key.m_point = reader.string();
    key.m_application = reader.string();
    const bool isValid = isP256 ? p256KeyAt(key.m_point) != nullptr
                                : key.m_type == kEd25519Type && PublicKey::fromBytes(key.m_point);
    if (!isValid || !reader.endedWell())
        return fail(ErrorCode::InputInvalid,
                    QString("That is not a security key's public half. Its line begins %1 or %2.")
                        .arg(kEd25519Type, kP256Type));
    return key;
}

Result<SecurityKey> SecurityKey::thatWasTouchedFor(QByteArrayView message, const QByteArray& signature)
{
    const Failure unsound = fail(ErrorCode::ApprovalPresence, "The security key's signature does not hold.");
    SshReader outer(signature);
    const bool isKnown = outer.take(QByteArrayView(kSshSigMagic).size()) == kSshSigMagic
                         && outer.take(kLengthBytes).toHex() == "00000001";
    auto key = fromWire(outer.string());
    const QByteArray purpose = outer.string();
    const QByteArray reserved = outer.string();
    const QByteArray hash = outer.string();
    SshReader inner(outer.string());
    const QByteArray type = inner.string();
    const QByteArray proper = inner.string();
    const QByteArray flagsAndCounter = inner.take(1 + kLengthBytes);
    if (!isKnown || !key || !outer.endedWell() || !inner.endedWell() || type != key->m_type
        || purpose != kNamespace || !reserved.isEmpty() || (hash != "sha512" && hash != "sha256"))
        return unsound;

    const QByteArray wrapped
        = kSshSigMagic + sshString(purpose) + sshString(reserved) + sshString(hash)
          + sshString(QCryptographicHash::hash(message, hash == "sha512" ? QCryptographicHash::Sha512
                                                                         : QCryptographicHash::Sha256));
    if (!key->verifies(Digest::of(key->m_application).bytes() + flagsAndCounter + Digest::of(wrapped).bytes(),
                       proper))
        return unsound;
    if ((flagsAndCounter.front() & kUserWasPresent) == 0)
        return fail(ErrorCode::ApprovalPresence, "The security key signed without being touched.");
    return key;
}

bool SecurityKey::verifies(const QByteArray& signedBytes, const QByteArray& signature) const
{
    if (m_type == kP256Type)
        return p256Verifies(m_point, signedBytes, signature);
    const auto key = PublicKey::fromBytes(m_point);
    return key && key->verifies(signedBytes, signature);
}

QString SecurityKey::text() const
{
    return QString::fromLatin1(m_type + ' ' + m_wire.toBase64());
}

QString SecurityKey::fingerprint() const
{
    return "SHA256:" + Digest::of(m_wire).bytes().toBase64(QByteArray::OmitTrailingEquals);
}

} // namespace countersign
