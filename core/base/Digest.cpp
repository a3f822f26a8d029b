#include "base/Digest.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>

#include <algorithm>

namespace countersign {
namespace {

/// OpenSSL would take itself apart in exit(), which is safe only once every thread that used it has ended.
/// Qt's wait for a thread returns just before that. This must come before any other use of OpenSSL.
void keepOpenSslAtExit()
{
    OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);
}
Q_CONSTRUCTOR_FUNCTION(keepOpenSslAtExit)

} // namespace

Digest Digest::of(QByteArrayView bytes)
{
    Hasher hasher;
    hasher.add(bytes);
    return hasher.finish();
}

Result<Digest> Digest::parse(const QString& hex)
{
    const QByteArray bytes = QByteArray::fromHex(hex.toLatin1());
    if (bytes.size() != kBytes || QString::fromLatin1(bytes.toHex()) != hex.toLower())
        return fail(ErrorCode::Usage, "A SHA-256 digest is 64 hexadecimal digits.");
    return fromBytes(bytes);
}

Result<Digest> Digest::fromBytes(QByteArrayView bytes)
{
    if (bytes.size() != kBytes)
        return fail(ErrorCode::Usage, "A SHA-256 digest is 32 bytes.");
    Digest digest;
    std::ranges::copy(bytes, digest.m_bytes.begin());
    return digest;
}

Hasher::Hasher()
    : m_context(EVP_MD_CTX_new(), EVP_MD_CTX_free)
{
    if (!m_context || EVP_DigestInit_ex(m_context.get(), EVP_sha256(), nullptr) != 1)
        qFatal("libcrypto offers no SHA-256");
}

void Hasher::add(QByteArrayView bytes)
{
    if (EVP_DigestUpdate(m_context.get(), bytes.data(), static_cast<size_t>(bytes.size())) != 1)
        qFatal("SHA-256 failed");
}

Digest Hasher::finish()
{
    Digest digest;
    auto* out = reinterpret_cast<unsigned char*>(digest.m_bytes.data());
    if (EVP_DigestFinal_ex(m_context.get(), out, nullptr) != 1)
        qFatal("SHA-256 failed");
    return digest;
}

} // namespace countersign
