#include "sandbox/ShimAuthority.h"

#include "base/Digest.h"
#include "base/Url.h"

#include <QRandomGenerator>

#include <openssl/pem.h>
#include <openssl/x509v3.h>

namespace countersign {

namespace {

using Certificate = std::shared_ptr<X509>;
using Extensions = std::initializer_list<std::pair<int, QByteArray>>;

Failure noCertificate()
{
    return fail(ErrorCode::CellUnavailable, "A cell's throwaway certificate could not be made.");
}

/// With no `issuer`, it is self-signed.
Result<Certificate> issue(const char* name, EVP_PKEY* subject, X509* issuer, EVP_PKEY* signer,
                          Extensions extensions)
{
    constexpr long kDay = 24L * 60 * 60;
    Certificate made(X509_new(), X509_free);
    X509* const raw = made.get();
    bool isSound
        = raw && X509_set_version(raw, X509_VERSION_3)
          && ASN1_INTEGER_set_uint64(X509_get_serialNumber(raw), QRandomGenerator::system()->generate64())
          && X509_gmtime_adj(X509_getm_notBefore(raw), -kDay)
          && X509_gmtime_adj(X509_getm_notAfter(raw), 365 * kDay) && X509_set_pubkey(raw, subject)
          && X509_NAME_add_entry_by_txt(X509_get_subject_name(raw), "CN", MBSTRING_ASC,
                                        reinterpret_cast<const unsigned char*>(name), -1, -1, 0)
          && X509_set_issuer_name(raw, X509_get_subject_name(issuer ? issuer : raw));
    X509V3_CTX context{};
    X509V3_set_ctx(&context, issuer ? issuer : raw, raw, nullptr, nullptr, 0);
    for (const auto& [kind, value] : extensions) {
        const std::unique_ptr<X509_EXTENSION, void (*)(X509_EXTENSION*)> extension(
            isSound ? X509V3_EXT_conf_nid(nullptr, &context, kind, value.constData()) : nullptr,
            X509_EXTENSION_free);
        isSound = extension && X509_add_ext(raw, extension.get(), -1);
    }
    if (!isSound || X509_sign(raw, signer, EVP_sha256()) <= 0)
        return noCertificate();
    return made;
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

Result<ShimAuthority> ShimAuthority::make()
{
    ShimAuthority authority;
    for (auto* key : {&authority.m_authorityKey, &authority.m_shimKey}) {
        key->reset(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
        if (!*key)
            return noCertificate();
    }
    EVP_PKEY* const key = authority.m_authorityKey.get();
    authority.m_certificate = TRY(issue("Countersign cell", key, nullptr, key,
                                        {{NID_basic_constraints, "critical,CA:TRUE"},
                                         {NID_key_usage, "critical,keyCertSign"},
                                         {NID_subject_key_identifier, "hash"}}));
    return authority;
}

QByteArray ShimAuthority::certificate() const
{
    return writtenBy([this](BIO* out) { return PEM_write_bio_X509(out, m_certificate.get()); });
}

Result<QByteArray> ShimAuthority::certify(const QString& host) const
{
    // The name is the cell's. Once parsed, it has nothing that OpenSSL would take for another setting.
    const auto url = Url::parse("https://" + host);
    const QString name = !url                       ? "DNS:invalid"
                         : url->address().isEmpty() ? "DNS:" + url->host()
                                                    : "IP:" + url->address();
    const Certificate leaf
        = TRY(issue("Countersign shim", m_shimKey.get(), m_certificate.get(), m_authorityKey.get(),
                    {{NID_subject_alt_name, name.toLatin1()},
                     {NID_ext_key_usage, "serverAuth"},
                     {NID_authority_key_identifier, "keyid"}}));
    return writtenBy([&](BIO* out) {
        return PEM_write_bio_PrivateKey(out, m_shimKey.get(), nullptr, nullptr, 0, nullptr, nullptr)
               && PEM_write_bio_X509(out, leaf.get());
    });
}

QString ShimAuthority::keyPin() const
{
    return Digest::of(writtenBy([this](BIO* out) { return i2d_PUBKEY_bio(out, m_shimKey.get()); }))
        .bytes()
        .toBase64();
}

} // namespace countersign
