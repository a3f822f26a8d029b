#pragma once

#include "platform/File.h"

#include <sys/eventfd.h>

#include <mutex>

namespace countersign {

/// Things that other threads leave for the one that is waiting on a cell.
template <class Item>
class Mailbox {
public:
    void post(Item item)
    {
        const std::scoped_lock lock(m_mutex);
        m_items.push_back(std::move(item));
        ::eventfd_write(m_bell.descriptor(), 1);
    }

    std::vector<Item> takeAll()
    {
        const std::scoped_lock lock(m_mutex);
        eventfd_t rings = 0;
        ::eventfd_read(m_bell.descriptor(), &rings);
        return std::exchange(m_items, {});
    }

    /// Readable while anything waits.
    const File& bell() const { return m_bell; }

private:
    std::mutex m_mutex;
    std::vector<Item> m_items;
    File m_bell{::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
};

} // namespace countersign
