#pragma once

#include "base/Digest.h"
#include "base/Time.h"

#include <memory>
#include <vector>

struct evp_pkey_st;
struct x509_st;

namespace countersign {

/// A fresh P-256 key.
class TlsKey {
public:
    static Result<TlsKey> generate();

    QByteArray pem() const;
    /// Of its public half, as a SubjectPublicKeyInfo.
    Digest digest() const;

private:
    friend class Certificate;
    TlsKey() = default;
    std::shared_ptr<evp_pkey_st> m_key;
};

/// An X.509 certificate that is made here. Qt can only read them.
class Certificate {
public:
    struct Order {
        const char* name;
        Duration life;
        /// Names and values, as in OpenSSL's configuration files.
        std::vector<std::pair<const char*, QByteArray>> extensions;
    };

    static Result<Certificate> selfSigned(const Order& order, const TlsKey& key);
    /// `signer` is this certificate's own key.
    Result<Certificate> issue(const Order& order, const TlsKey& subject, const TlsKey& signer) const;

    QByteArray pem() const;

    /// Both are DER. Qt would find a mismatch only at each handshake, and would tell nobody.
    static bool isForKey(const QByteArray& certificate, const QByteArray& key);

private:
    Certificate() = default;
    std::shared_ptr<x509_st> m_certificate;
};

} // namespace countersign
