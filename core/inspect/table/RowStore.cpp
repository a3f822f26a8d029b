#include "inspect/table/RowStore.h"

#include "inspect/Source.h"

#include <algorithm>

namespace countersign {

void RowStore::reserve(size_t bytes, size_t cells, size_t rows)
{
    if (bytes > m_room)
        makeRoom(bytes);
    reserveLarge(m_cellStarts, cells + 1);
    reserveLarge(m_rowStarts, rows + 1);
    reserveLarge(m_numbers, rows);
}

void RowStore::append(const RowStore& other)
{
    if (isFull())
        return;
    const quint32 bytes = m_cellStarts.back();
    const auto cells = static_cast<quint32>(m_cellStarts.size() - 1);
    if (const size_t total = size_t{bytes} + other.m_cellStarts.back(); total > m_room)
        makeRoom(2 * total);
    std::copy_n(other.m_bytes.get(), other.m_cellStarts.back(), m_bytes.get() + bytes);
    const auto extend = [](std::vector<quint32>& starts, const std::vector<quint32>& more, quint32 shift) {
        const auto first = starts.insert(starts.end(), more.begin() + 1, more.end());
        std::for_each(first, starts.end(), [shift](quint32& start) { start += shift; });
    };
    extend(m_cellStarts, other.m_cellStarts, bytes);
    extend(m_rowStarts, other.m_rowStarts, cells);
    m_numbers.insert(m_numbers.end(), other.m_numbers.begin(), other.m_numbers.end());
}

bool RowStore::isFull() const
{
    constexpr size_t kMaxCells = 100'000'000;
    return m_cellStarts.back() > kMaxHeldBytes || m_cellStarts.size() > kMaxCells;
}

void RowStore::makeRoom(size_t bytes)
{
    m_bytes.reset(static_cast<char*>(std::realloc(m_bytes.release(), bytes)));
    if (!m_bytes)
        qBadAlloc();
    m_room = bytes;
    preferLargePages(m_bytes.get(), bytes);
}

} // namespace countersign
