#include "base/Time.h"

#include <QDateTime>

namespace countersign {

Time systemTime()
{
    return std::chrono::time_point_cast<Duration>(std::chrono::system_clock::now());
}

QString formatTime(Time time)
{
    return QDateTime::fromMSecsSinceEpoch(time.time_since_epoch().count(), Qt::UTC)
        .toString(Qt::ISODateWithMs);
}

Result<Time> parseTime(const QString& text)
{
    const QDateTime parsed = QDateTime::fromString(text, Qt::ISODateWithMs);
    const Time time{Duration(parsed.toMSecsSinceEpoch())};
    if (!parsed.isValid() || formatTime(time) != text)
        return fail(ErrorCode::Usage, "A time is written like 2030-01-31T09:30:00.000Z.");
    return time;
}

} // namespace countersign
