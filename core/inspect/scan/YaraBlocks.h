#pragma once

#include "base/Limits.h"
#include "inspect/Source.h"

#include <yara.h>

namespace countersign {

/// Shows YARA a file of any size as one, while holding a single block of it. Blocks overlap, so that a string
/// on the edge of one is found.
class YaraBlocks {
public:
    static constexpr qint64 kBlockBytes = 32 * kMiB;
    static constexpr qint64 kOverlapBytes = 64 * kKiB;

    explicit YaraBlocks(const Source& file);
    Q_DISABLE_COPY_MOVE(YaraBlocks)

    YR_MEMORY_BLOCK_ITERATOR* iterator() { return &m_iterator; }
    /// Must be asked after a scan, since YARA passes over a block that it cannot have.
    const Result<>& outcome() const { return m_outcome; }

private:
    YR_MEMORY_BLOCK* blockAt(qint64 start);
    Result<> load();

    const Source& m_file;
    YR_MEMORY_BLOCK_ITERATOR m_iterator{};
    YR_MEMORY_BLOCK m_block{};
    std::optional<quint64> m_loaded; ///< Where the block in `m_bytes` starts.
    QByteArray m_bytes;
    Result<> m_outcome;
};

} // namespace countersign
