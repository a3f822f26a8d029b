#include "crypto/SealedStream.h"

#include "base/Limits.h"
#include "crypto/Seal.h"
#include "crypto/Sodium.h"

namespace countersign {

namespace {

using StreamState = crypto_secretstream_xchacha20poly1305_state;

constexpr qint64 kBlockBytes = kMiB; // A part of the format.
constexpr qint64 kTagBytes = crypto_secretstream_xchacha20poly1305_ABYTES;
constexpr qint64 kHeaderBytes = crypto_secretstream_xchacha20poly1305_HEADERBYTES;
static_assert(kSealingKeyBytes == crypto_secretstream_xchacha20poly1305_KEYBYTES);

std::shared_ptr<StreamState> newStreamState()
{
    sodium::ensureReady();
    std::shared_ptr<StreamState> state(static_cast<StreamState*>(sodium_malloc(sizeof(StreamState))),
                                       sodium_free);
    if (!state)
        qFatal("No guarded memory for a key");
    return state;
}

} // namespace

StreamSealer::StreamSealer(const QByteArray& key, ChunkSink output)
    : m_state(newStreamState())
    , m_output(std::move(output))
    , m_header(kHeaderBytes, '\0')
{
    if (key.size() != kSealingKeyBytes)
        qFatal("A sealing key has the wrong size");
    crypto_secretstream_xchacha20poly1305_init_push(static_cast<StreamState*>(m_state.get()),
                                                    sodium::out(m_header), sodium::in(key));
}

Result<> StreamSealer::add(QByteArrayView bytes)
{
    m_pending.append(bytes);
    while (m_pending.size() >= kBlockBytes) {
        TRY(push(QByteArrayView(m_pending).first(kBlockBytes),
                 crypto_secretstream_xchacha20poly1305_TAG_MESSAGE));
        m_pending.remove(0, kBlockBytes);
    }
    return {};
}

Result<> StreamSealer::finish()
{
    return push(m_pending, crypto_secretstream_xchacha20poly1305_TAG_FINAL);
}

Result<> StreamSealer::push(QByteArrayView block, unsigned char tag)
{
    QByteArray sealed(block.size() + kTagBytes, Qt::Uninitialized);
    crypto_secretstream_xchacha20poly1305_push(static_cast<StreamState*>(m_state.get()), sodium::out(sealed),
                                               nullptr, sodium::in(block), sodium::length(block), nullptr, 0,
                                               tag);
    return m_output(sealed.prepend(std::exchange(m_header, {})));
}

Result<> openSealedStream(const File& sealed, const QByteArray& key, const ChunkSink& output)
{
    const Failure damaged = fail(ErrorCode::InputInvalid, "It is damaged, or has been cut short.");
    const auto state = newStreamState();
    const QByteArray header = TRY(sealed.readAt(0, kHeaderBytes));
    if (key.size() != kSealingKeyBytes || header.size() != kHeaderBytes
        || crypto_secretstream_xchacha20poly1305_init_pull(state.get(), sodium::in(header), sodium::in(key))
               != 0)
        return damaged;
    unsigned char tag = 0;
    for (qint64 offset = kHeaderBytes; tag != crypto_secretstream_xchacha20poly1305_TAG_FINAL;
         offset += kBlockBytes + kTagBytes) {
        const QByteArray box = TRY(sealed.readAt(offset, kBlockBytes + kTagBytes));
        QByteArray block(std::max<qint64>(box.size() - kTagBytes, 0), Qt::Uninitialized);
        if (crypto_secretstream_xchacha20poly1305_pull(state.get(), sodium::out(block), nullptr, &tag,
                                                       sodium::in(box), sodium::length(box), nullptr, 0)
            != 0)
            return damaged;
        TRY(output(block));
    }
    return {};
}

} // namespace countersign
