#pragma once

#include "base/Result.h"

#include <QByteArrayView>

#include <array>
#include <memory>

struct evp_md_ctx_st;

namespace countersign {

/// A SHA-256 value. The default, all zeros, is the digest of nothing known.
class Digest {
public:
    static constexpr qsizetype kBytes = 32;

    static Digest of(QByteArrayView bytes);
    static Result<Digest> parse(const QString& hex);
    static Result<Digest> fromBytes(QByteArrayView bytes);

    QByteArray bytes() const { return {m_bytes.data(), kBytes}; }
    QString hex() const { return QString::fromLatin1(bytes().toHex()); }
    bool operator==(const Digest&) const = default;

private:
    friend class Hasher;
    std::array<char, kBytes> m_bytes{};
};

class Hasher {
public:
    Hasher();
    void add(QByteArrayView bytes);
    Digest finish();

private:
    std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> m_context;
};

} // namespace countersign
