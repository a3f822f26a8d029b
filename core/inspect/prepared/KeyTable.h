#pragma once

#include "inspect/prepared/Packer.h"
#include "inspect/table/LargePages.h"

#include <bit>
#include <ranges>

namespace countersign {

/// A map from hashes that can be used where it lies in a file, as no library's can. Nothing is ever removed.
template <class T>
class KeyTable {
public:
    struct Slot {
        quint64 key = kFree;
        T value{};
    };

    size_t size() const { return m_size; }
    bool empty() const { return m_size == 0; }

    /// Null if it has no such key.
    T* find(quint64 key) { return valueIn(m_slots[placeOf(key)]); }
    const T* find(quint64 key) const { return valueIn(m_slots[placeOf(key)]); }
    /// Starts the wait for the memory that this key will need.
    void lookAhead(quint64 key) const { __builtin_prefetch(&m_slots[homeOf(storedAs(key))]); }

    /// The key's value, and whether that is this new one.
    std::pair<T&, bool> add(quint64 key, const T& value)
    {
        reserve(m_size + 1);
        Slot& slot = m_slots[placeOf(key)];
        if (slot.key != kFree)
            return {slot.value, false};
        slot = {storedAs(key), value};
        ++m_size;
        return {slot.value, true};
    }

    void reserve(size_t count)
    {
        if (count > m_slots.size() / 4 * 3)
            spreadOver(std::bit_ceil(count / 3 * 4 + 4));
    }

    /// Those that are taken, in no order.
    auto entries()
    {
        return m_slots | std::views::filter([](const Slot& slot) { return slot.key != kFree; });
    }

    void pack(Packer& packer) { packer(m_slots, m_size); }

private:
    static constexpr quint64 kFree = 0;
    static constexpr quint64 kOdd = 0x9E3779B97F4A7C15;

    static quint64 storedAs(quint64 key) { return key == kFree ? kOdd : key; }
    static auto* valueIn(auto& slot) { return slot.key == kFree ? nullptr : &slot.value; }
    /// By the top bits, so that growing keeps the slots in order.
    size_t homeOf(quint64 key) const { return key * kOdd >> (std::countl_zero(m_slots.size()) + 1); }

    /// The slot that has the key, or the free one where it belongs.
    size_t placeOf(quint64 key) const
    {
        key = storedAs(key);
        size_t place = homeOf(key);
        while (m_slots[place].key != key && m_slots[place].key != kFree)
            place = (place + 1) & (m_slots.size() - 1);
        return place;
    }

    void spreadOver(size_t count)
    {
        for (const Slot& slot : std::exchange(m_slots, FlatArray(largeVector<Slot>(count)))) {
            if (slot.key != kFree)
                m_slots[placeOf(slot.key)] = slot;
        }
    }

    FlatArray<Slot> m_slots{std::vector<Slot>(4)};
    size_t m_size = 0;
};

} // namespace countersign
