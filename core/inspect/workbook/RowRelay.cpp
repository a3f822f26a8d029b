#include "inspect/workbook/RowRelay.h"

#include <QScopeGuard>

#include <condition_variable>
#include <future>

namespace countersign {
namespace {

/// Calls of a sheet's handlers, kept to be made later. It is filled again and again, in the same memory.
class RowBatch {
public:
    void add(const SheetRow& row)
    {
        Call& call = next();
        call.isRow = true;
        call.row = row;
        call.bytes = row.record.bytes().size() + row.cells.size() * kBytesPerCell;
        for (const auto& [column, formula] : row.formulas)
            call.bytes += formula.size();
        m_bytes += call.bytes;
    }

    void add(std::string_view element, std::string_view text)
    {
        Call& call = next();
        call.isRow = false;
        call.element = element;
        call.text = text;
        m_bytes += call.bytes = element.size() + text.size();
    }

    bool isFull() const { return m_count == kMaxCalls || m_bytes >= kMaxBytes; }

    /// Leaves it empty. False if the handlers want no more.
    bool giveTo(const SheetHandlers& handlers)
    {
        m_bytes = 0;
        for (Call& call : std::span(m_calls).first(std::exchange(m_count, 0))) {
            if (!call.isRow)
                handlers.tell(call.element, call.text);
            else if (!handlers.row(call.row))
                return false;
            if (call.bytes > kMaxKeptBytes)
                std::ignore
                    = std::exchange(call, {}); // Assigning alone would leave its strings their memory.
        }
        return true;
    }

private:
    static constexpr size_t kMaxCalls = 512;
    static constexpr size_t kMaxBytes = 256 * kKiB;
    static constexpr size_t kMaxKeptBytes = 16 * kKiB;
    static constexpr size_t kBytesPerCell = 40;

    struct Call {
        bool isRow = false;
        SheetRow row;
        std::string element;
        std::string text;
        size_t bytes = 0;
    };

    Call& next()
    {
        if (m_count == m_calls.size())
            m_calls.emplace_back();
        return m_calls[m_count++];
    }

    std::vector<Call> m_calls;
    size_t m_count = 0;
    size_t m_bytes = 0;
};

/// A ring of batches, between a thread that fills them and one that empties them.
class RowRelay {
public:
    template <class... Call>
    bool add(const Call&... call)
    {
        RowBatch& batch = m_batches[m_filled % m_batches.size()];
        if (!m_isRefused)
            batch.add(call...);
        if (!m_isRefused && batch.isFull()) {
            std::unique_lock lock(m_mutex);
            ++m_filled;
            m_changed.notify_one();
            m_changed.wait(lock, [&] { return m_isAbandoned || m_filled - m_emptied < m_batches.size(); });
            m_isRefused = m_isAbandoned;
        }
        return !m_isRefused;
    }

    void finish()
    {
        const std::lock_guard lock(m_mutex);
        ++m_filled;
        m_isFinished = true;
        m_changed.notify_one();
    }

    /// Until the other thread has finished, or the handlers want no more.
    void giveTo(const SheetHandlers& handlers)
    {
        const auto abandon = qScopeGuard([&] {
            const std::lock_guard lock(m_mutex);
            m_isAbandoned = true;
            m_changed.notify_one();
        });
        for (std::unique_lock lock(m_mutex);;) {
            m_changed.wait(lock, [&] { return m_isFinished || m_emptied < m_filled; });
            if (m_emptied == m_filled)
                return;
            lock.unlock();
            if (!m_batches[m_emptied % m_batches.size()].giveTo(handlers))
                return;
            lock.lock();
            ++m_emptied;
            m_changed.notify_one();
        }
    }

private:
    std::array<RowBatch, 6> m_batches;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    size_t m_filled = 0;
    size_t m_emptied = 0;
    bool m_isFinished = false;
    bool m_isAbandoned = false;
    bool m_isRefused = false; ///< The filling thread's own copy of that.
};

} // namespace

Result<SheetOutline> readOnOtherCore(const Workbook& book, const SheetEntry& sheet,
                                     const SheetHandlers& handlers)
{
    RowRelay relay;
    auto reading = std::async(std::launch::async, [&] {
        const auto finish = qScopeGuard([&] { relay.finish(); });
        return book.readAsStored(
            sheet, {[&](const SheetRow& row) { return relay.add(row); },
                    [&](std::string_view element, std::string_view text) { relay.add(element, text); }});
    });
    relay.giveTo(handlers);
    return reading.get();
}

} // namespace countersign
