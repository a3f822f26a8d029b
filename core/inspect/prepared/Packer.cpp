#include "inspect/prepared/Packer.h"

#include "base/Limits.h"
#include "inspect/Source.h"

#include <sys/mman.h>

#include <cstring>

namespace countersign {
namespace {

/// Each piece begins where any plain item may.
constexpr size_t paddingAfter(size_t size)
{
    return -size % alignof(std::max_align_t);
}

Failure isNotAsPacked()
{
    return damaged("what was prepared of it is damaged.");
}

} // namespace

Packer::Packer(ChunkSink sink)
    : m_sink(std::move(sink))
{
}

Result<Packer> Packer::reading(const File& packed)
{
    const auto size = static_cast<size_t>(packed.size());
    void* start = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, packed.descriptor(), 0);
    if (start == MAP_FAILED)
        return fail(ErrorCode::Internal, "It cannot be mapped.");
    Packer packer;
    packer.m_mapping = {start, [size](void* mapping) { ::munmap(mapping, size); }};
    packer.m_unread = {static_cast<char*>(start), size};
    return packer;
}

Result<> Packer::finish()
{
    TRY(Result<>(m_outcome));
    if (!isReading())
        return m_sink(std::exchange(m_unwritten, {}));
    return m_unread.empty() ? Result<>() : isNotAsPacked();
}

size_t Packer::count(size_t items, size_t bytesEach)
{
    copy(&items, sizeof items);
    if (!isReading() || (m_outcome && items <= m_unread.size() / bytesEach))
        return items;
    m_outcome = isNotAsPacked();
    return 0;
}

char* Packer::take(size_t size)
{
    if (size + paddingAfter(size) <= m_unread.size())
        return std::exchange(m_unread, m_unread.subspan(size + paddingAfter(size))).data();
    m_outcome = isNotAsPacked();
    return nullptr;
}

void Packer::copy(void* bytes, size_t size)
{
    if (size == 0 || !m_outcome)
        return;
    if (isReading()) {
        if (const char* packed = take(size))
            std::memcpy(bytes, packed, size);
        return;
    }
    const QByteArrayView piece(static_cast<const char*>(bytes), static_cast<qsizetype>(size));
    if (m_unwritten.size() + piece.size() < kChunkBytes)
        m_unwritten.append(piece);
    else
        m_outcome = m_sink(std::exchange(m_unwritten, {})).and_then([&] { return m_sink(piece); });
    m_unwritten.append(static_cast<qsizetype>(paddingAfter(size)), '\0');
}

} // namespace countersign
