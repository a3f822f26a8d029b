#pragma once

#include "inspect/prepared/FlatArray.h"
#include "platform/File.h"

#include <map>

namespace countersign {

/// Writes a value out for another process of this same program, or reads one back. A class lists its members
/// once, in `void pack(Packer&)`, for both. A FlatArray is read without being copied, or even touched.
class Packer {
public:
    explicit Packer(ChunkSink sink);
    /// Fails if the file cannot be mapped. What is changed in the mapping stays in this process.
    static Result<Packer> reading(const File& packed);

    bool isReading() const { return !m_sink; }

    template <class... T>
    void operator()(T&... values)
    {
        (transfer(values), ...);
    }

    /// For a list of items that have no `pack`.
    template <class List, class PackItem>
    void each(List& list, PackItem packItem)
    {
        list.resize(static_cast<decltype(list.size())>(count(list.size(), 1)));
        std::ranges::for_each(list, packItem);
    }

    /// Whether all was written, or the file held just what was read.
    Result<> finish();

private:
    Packer() = default;

    template <class T>
    void transfer(T& value)
    {
        if constexpr (requires { value.pack(*this); }) {
            value.pack(*this);
        } else if constexpr (std::is_trivially_copyable_v<T>) {
            copy(&value, sizeof value);
        } else if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
            constexpr size_t kBytesEach = sizeof(typename T::value_type);
            value.resize(static_cast<decltype(value.size())>(count(value.size(), kBytesEach)));
            copy(value.data(), value.size() * kBytesEach);
        } else {
            each(value, [this](auto& item) { this->transfer(item); });
        }
    }

    template <class T>
    void transfer(FlatArray<T>& items)
    {
        const size_t size = count(items.size(), sizeof(T));
        if (isReading())
            items = {std::shared_ptr<T>(m_mapping, reinterpret_cast<T*>(take(size * sizeof(T)))), size};
        else
            copy(items.data(), size * sizeof(T));
    }

    template <class Key, class T>
    void transfer(std::map<Key, T>& map)
    {
        std::vector<Key> keys;
        keys.reserve(map.size());
        for (const auto& entry : map)
            keys.push_back(entry.first);
        transfer(keys);
        for (const Key& key : keys)
            transfer(map[key]);
    }

    /// Of the items that follow. What is read is never more than the file has room for.
    size_t count(size_t items, size_t bytesEach);
    void copy(void* bytes, size_t size);
    /// Null past the end.
    char* take(size_t size);

    ChunkSink m_sink;
    QByteArray m_unwritten;
    std::shared_ptr<void> m_mapping;
    std::span<char> m_unread;
    Result<> m_outcome;
};

} // namespace countersign
