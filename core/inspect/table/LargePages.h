#pragma once

#include <memory>
#include <vector>

namespace countersign {

/// Asks the kernel for large pages under a large block, which halves the cost of first touching it.
void preferLargePages(void* block, size_t bytes);

template <class T>
void reserveLarge(std::vector<T>& items, size_t count)
{
    items.reserve(count);
    preferLargePages(items.data(), items.capacity() * sizeof(T));
}

template <class T>
std::vector<T> largeVector(size_t count, const T& value = {})
{
    std::vector<T> items;
    reserveLarge(items, count);
    items.resize(count, value);
    return items;
}

/// For a hash table, whose block is not in reach.
template <class T>
struct LargePageAllocator : std::allocator<T> {
    using std::allocator<T>::allocator;

    T* allocate(size_t count)
    {
        T* block = std::allocator<T>::allocate(count);
        preferLargePages(block, count * sizeof(T));
        return block;
    }
};

} // namespace countersign
