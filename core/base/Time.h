#pragma once

#include "base/Result.h"

#include <chrono>
#include <functional>

namespace countersign {

using namespace std::chrono_literals;

using Duration = std::chrono::milliseconds;
using Time = std::chrono::sys_time<Duration>;
using Clock = std::function<Time()>;

Time systemTime();

/// RFC 3339 in UTC, to the millisecond. `parseTime` takes this form alone.
QString formatTime(Time time);
Result<Time> parseTime(const QString& text);

} // namespace countersign
