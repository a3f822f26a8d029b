#include "inspect/scan/YaraBlocks.h"

namespace countersign {

YaraBlocks::YaraBlocks(const Source& file)
    : m_file(file)
{
    m_iterator.context = this;
    m_iterator.first
        = [](YR_MEMORY_BLOCK_ITERATOR* all) { return static_cast<YaraBlocks*>(all->context)->blockAt(0); };
    m_iterator.next = [](YR_MEMORY_BLOCK_ITERATOR* all) {
        auto* self = static_cast<YaraBlocks*>(all->context);
        const qint64 start = static_cast<qint64>(self->m_block.base) + kBlockBytes;
        return start + kOverlapBytes < self->m_file.size ? self->blockAt(start) : nullptr;
    };
    m_iterator.file_size = [](YR_MEMORY_BLOCK_ITERATOR* all) -> uint64_t {
        return static_cast<YaraBlocks*>(all->context)->m_file.size;
    };
    m_block.context = this;
    m_block.fetch_data = [](YR_MEMORY_BLOCK* block) {
        auto* self = static_cast<YaraBlocks*>(block->context);
        if (self->m_outcome && self->m_loaded != block->base)
            self->m_outcome = self->load();
        return self->m_outcome ? reinterpret_cast<const uint8_t*>(self->m_bytes.constData()) : nullptr;
    };
}

YR_MEMORY_BLOCK* YaraBlocks::blockAt(qint64 start)
{
    m_block.base = start;
    m_block.size = std::min(kBlockBytes + kOverlapBytes, m_file.size - start);
    return &m_block;
}

Result<> YaraBlocks::load()
{
    const auto start = static_cast<qint64>(m_block.base);
    const auto size = static_cast<qint64>(m_block.size);
    m_bytes.reserve(size);
    m_bytes.truncate(0);
    for (qint64 done = 0; done < size; done += kChunkBytes)
        m_bytes.append(TRY(m_file.read(start + done, std::min(kChunkBytes, size - done))));
    if (m_bytes.size() != size)
        return fail(ErrorCode::Internal, "The file is shorter than its size.");
    m_loaded = m_block.base;
    return {};
}

} // namespace countersign
