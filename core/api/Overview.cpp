#include "api/Overview.h"

#include <QDateTime>

namespace countersign {

GetOverview GetOverview::forThisWeek()
{
    const QDate today = QDate::currentDate();
    return {Time(Duration(today.addDays(1 - today.dayOfWeek()).startOfDay().toMSecsSinceEpoch()))};
}

} // namespace countersign
