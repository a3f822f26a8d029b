#pragma once

#include "inspect/table/LargePages.h"

#include <QtGlobal>

#include <cstring>
#include <limits>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace countersign {

/// Counts the rows of a table that is held in memory.
using RowNumber = quint32;

constexpr RowNumber kNoRow = std::numeric_limits<RowNumber>::max();

/// Rows of text in memory, for whatever sorts, joins or proves them. It takes four bytes a cell and eight a
/// row, beside the text.
class RowStore {
public:
    /// What is reserved and never filled takes no memory.
    void reserve(size_t bytes, size_t cells, size_t rows);

    [[gnu::always_inline]] void addCell(std::string_view text)
    {
        const size_t end = m_cellStarts.back();
        if (end + text.size() > m_room)
            makeRoom(2 * (end + text.size()));
        if (!text.empty())
            std::memcpy(m_bytes.get() + end, text.data(), text.size());
        m_cellStarts.push_back(static_cast<quint32>(end + text.size()));
    }

    /// `number` is what the row is known by in its file.
    void endRow(qint64 number)
    {
        m_rowStarts.push_back(static_cast<quint32>(m_cellStarts.size() - 1));
        m_numbers.push_back(static_cast<quint32>(number));
    }

    void append(const RowStore& other);

    /// Once it is, no row may be added. One more always fits.
    bool isFull() const;

    RowNumber size() const { return static_cast<RowNumber>(m_numbers.size()); }
    qint64 numberOf(RowNumber row) const { return m_numbers[row]; }
    size_t widthOf(RowNumber row) const { return m_rowStarts[row + 1] - m_rowStarts[row]; }

    /// Empty past the end of the row.
    [[gnu::always_inline]] std::string_view cell(RowNumber row, size_t column) const
    {
        const quint32* starts = m_rowStarts.data() + row;
        if (column >= starts[1] - starts[0])
            return {};
        const quint32* cell = m_cellStarts.data() + starts[0] + column;
        return {m_bytes.get() + cell[0], cell[1] - cell[0]};
    }

    /// For a loop that reads `rows` in no order. It starts the waits for memory of those that come after
    /// `at`.
    void lookAhead(std::span<const RowNumber> rows, size_t at) const
    {
        constexpr size_t kStride = 8;
        if (at + 3 * kStride >= rows.size())
            return;
        if (const RowNumber row = rows[at + 3 * kStride]; row != kNoRow)
            __builtin_prefetch(m_rowStarts.data() + row);
        if (const RowNumber row = rows[at + 2 * kStride]; row != kNoRow)
            __builtin_prefetch(m_cellStarts.data() + m_rowStarts[row]);
        if (const RowNumber row = rows[at + kStride]; row != kNoRow)
            __builtin_prefetch(m_bytes.get() + m_cellStarts[m_rowStarts[row]]);
    }

private:
    struct Free {
        void operator()(char* bytes) const { std::free(bytes); }
    };

    void makeRoom(size_t bytes);

    std::unique_ptr<char, Free> m_bytes; ///< Not a string, which would copy a large block to grow it.
    size_t m_room = 0;
    std::vector<quint32> m_cellStarts{0}; ///< In `m_bytes`, and then the end.
    std::vector<quint32> m_rowStarts{0}; ///< In `m_cellStarts`, likewise.
    std::vector<quint32> m_numbers;
};

} // namespace countersign
