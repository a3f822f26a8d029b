#pragma once

#include <memory>
#include <span>
#include <vector>

namespace countersign {

/// Plain items, which are either its own or lie in a mapped file. Copies of a mapped one share its items.
template <class T>
class FlatArray {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    FlatArray() = default;
    explicit FlatArray(std::vector<T> items)
        : m_own(std::move(items))
    {
    }
    FlatArray(std::shared_ptr<T> mapped, size_t size)
        : m_mapped(std::move(mapped))
        , m_mappedSize(size)
    {
    }

    T* data() { return m_mapped ? m_mapped.get() : m_own.data(); }
    const T* data() const { return m_mapped ? m_mapped.get() : m_own.data(); }
    size_t size() const { return m_mapped ? m_mappedSize : m_own.size(); }
    bool empty() const { return size() == 0; }

    T* begin() { return data(); }
    T* end() { return data() + size(); }
    const T* begin() const { return data(); }
    const T* end() const { return data() + size(); }
    T& operator[](size_t at) { return data()[at]; }
    const T& operator[](size_t at) const { return data()[at]; }
    const T& front() const { return *begin(); }
    const T& back() const { return *(end() - 1); }

    /// For building one. It must not be mapped.
    std::vector<T>& own() { return m_own; }

private:
    std::vector<T> m_own;
    std::shared_ptr<T> m_mapped;
    size_t m_mappedSize = 0;
};

} // namespace countersign
