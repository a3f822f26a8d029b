#pragma once

#include <future>

namespace countersign {

constexpr size_t kRowsWorthAThread = 20'000;

/// Runs two pieces of work, side by side if they are large enough to be worth a thread.
template <class First, class Second>
void onBothCores(bool isLarge, First first, Second second)
{
    auto other = std::async(isLarge ? std::launch::async : std::launch::deferred, first);
    second();
    other.get();
}

/// Calls `work(begin, end)` for each half of `count` rows.
template <class Work>
void inHalves(size_t count, Work work)
{

    onBothCores(
        count >= kRowsWorthAThread, [&] { work(size_t{0}, count / 2); }, [&] { work(count / 2, count); });
}

} // namespace countersign
