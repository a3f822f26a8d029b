#include "crypto/Certificate.h"

#include <QRandomGenerator>

#include <openssl/pem.h>
#include <openssl/x509v3.h>

namespace countersign {

namespace {

Failure noCertificate()
{
    return fail(ErrorCode::Internal, "OpenSSL could not make a key and its certificate.");
}

template <class Write>
QByteArray writtenBy(Write write)
{
    const std::unique_ptr<BIO, int (*)(BIO*)> memory(BIO_new(BIO_s_mem()), BIO_free);
    char* bytes = nullptr;
    const long size = memory && write(memory.get())
                          ? BIO_ctrl(memory.get(), BIO_CTRL_INFO, 0, static_cast<void*>(&bytes))
                          : 0;
    return {bytes, size};
}

} // namespace

Result<TlsKey> TlsKey::generate()
{
    TlsKey made;
    made.m_key.reset(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
    if (!made.m_key)
        return noCertificate();
    return made;
}

QByteArray TlsKey::pem() const
{
    return writtenBy([this](BIO* out) {
        return PEM_write_bio_PrivateKey(out, m_key.get(), nullptr, nullptr, 0, nullptr, nullptr);
    });
}

Digest TlsKey::digest() const
{
    return Digest::of(writtenBy([this](BIO* out) { return i2d_PUBKEY_bio(out, m_key.get()); }));
}

Result<Certificate> Certificate::selfSigned(const Order& order, const TlsKey& key)
{
    return Certificate().issue(order, key, key);
}

Result<Certificate> Certificate::issue(const Order& order, const TlsKey& subject, const TlsKey& signer) const
{
    Certificate made;
    made.m_certificate.reset(X509_new(), X509_free);
    X509* const raw = made.m_certificate.get();
    X509* const issuer = m_certificate ? m_certificate.get() : raw;
    bool isSound
        = raw && X509_set_version(raw, X509_VERSION_3)
          && ASN1_INTEGER_set_uint64(X509_get_serialNumber(raw), QRandomGenerator::system()->generate64())
          && X509_gmtime_adj(X509_getm_notBefore(raw), -24h / 1s)
          && X509_gmtime_adj(X509_getm_notAfter(raw), order.life / 1s)
          && X509_set_pubkey(raw, subject.m_key.get())
          && X509_NAME_add_entry_by_txt(X509_get_subject_name(raw), "CN", MBSTRING_ASC,
                                        reinterpret_cast<const unsigned char*>(order.name), -1, -1, 0)
          && X509_set_issuer_name(raw, X509_get_subject_name(issuer));
    X509V3_CTX context{};
    X509V3_set_ctx(&context, issuer, raw, nullptr, nullptr, 0);
    for (const auto& [name, value] : order.extensions) {
        const std::unique_ptr<X509_EXTENSION, void (*)(X509_EXTENSION*)> extension(
            isSound ? X509V3_EXT_nconf(nullptr, &context, name, value.constData()) : nullptr,
            X509_EXTENSION_free);
        isSound = extension && X509_add_ext(raw, extension.get(), -1);
    }
    if (!isSound || X509_sign(raw, signer.m_key.get(), EVP_sha256()) <= 0)
        return noCertificate();
    return made;
}

QByteArray Certificate::pem() const
{
    return writtenBy([this](BIO* out) { return PEM_write_bio_X509(out, m_certificate.get()); });
}

bool Certificate::isForKey(const QByteArray& certificate, const QByteArray& key)
{
    const auto* certificateAt = reinterpret_cast<const unsigned char*>(certificate.data());
    const auto* keyAt = reinterpret_cast<const unsigned char*>(key.data());
    const std::unique_ptr<X509, decltype(&X509_free)> parsed(
        d2i_X509(nullptr, &certificateAt, certificate.size()), X509_free);
    const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> secret(
        d2i_AutoPrivateKey(nullptr, &keyAt, key.size()), EVP_PKEY_free);
    return parsed && secret && X509_check_private_key(parsed.get(), secret.get()) == 1;
}

} // namespace countersign
