#pragma once

#include "inspect/Source.h"

namespace countersign {

/// The `size` bytes that a raw deflate stream unpacks to, from any place and any thread. Only where the
/// unpacking stood at each chunk is kept, which takes a twenty-fifth of the room. The read that first reaches
/// the end fails unless the size and `crc` are right.
Source deflatedSource(const QString& name, const QByteArray& deflated, qint64 size, quint32 crc);

/// Gives `sink` these bytes of `source` a chunk at a time, while another thread reads the next.
Result<> readAhead(const Source& source, qint64 begin, qint64 end, const ChunkSink& sink);

} // namespace countersign
