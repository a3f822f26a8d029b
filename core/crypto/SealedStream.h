#pragma once

#include "platform/File.h"

#include <memory>

namespace countersign {

/// Seals a stream of any length with libsodium's secretstream: its header, and then blocks of a mebibyte, of
/// which the last is shorter and is marked as the last. `key` has kSealingKeyBytes.
class StreamSealer {
public:
    StreamSealer(const QByteArray& key, ChunkSink output);

    Result<> add(QByteArrayView bytes);
    Result<> finish();

private:
    Result<> push(QByteArrayView block, unsigned char tag);

    std::shared_ptr<void> m_state;
    ChunkSink m_output;
    QByteArray m_header; ///< Until it has gone out.
    QByteArray m_pending;
};

/// Fails if any of it was changed, moved or cut off. `output` may have had the blocks before that by then.
Result<> openSealedStream(const File& sealed, const QByteArray& key, const ChunkSink& output);

} // namespace countersign
