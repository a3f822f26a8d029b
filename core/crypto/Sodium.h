#pragma once

#include <QByteArray>

#include <sodium.h>

#include <memory>

/// Glue between Qt's bytes and libsodium's, private to this folder.
namespace countersign::sodium {

inline void ensureReady()
{
    static const bool ready = sodium_init() >= 0;
    if (!ready)
        qFatal("libsodium could not start");
}

/// Locked in memory, fenced by guard pages, left out of core dumps, and wiped with the last copy.
inline std::shared_ptr<unsigned char> guardedBytes(size_t count)
{
    ensureReady();
    auto* bytes = static_cast<unsigned char*>(sodium_malloc(count));
    if (!bytes)
        qFatal("No guarded memory for a key");
    return {bytes, sodium_free};
}

inline const unsigned char* in(QByteArrayView bytes)
{
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

inline unsigned char* out(QByteArray& bytes)
{
    return reinterpret_cast<unsigned char*>(bytes.data());
}

inline size_t length(QByteArrayView bytes)
{
    return static_cast<size_t>(bytes.size());
}

inline void wipe(QByteArray& bytes)
{
    sodium_memzero(bytes.data(), length(bytes));
}

} // namespace countersign::sodium
