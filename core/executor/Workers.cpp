#include "executor/Workers.h"

#include <QCoreApplication>

namespace countersign {

void guardInBackground(const std::function<void()>& work)
{
    try {
        work();
    } catch (const StoreFailure& failure) {
        qCritical("%s", qPrintable(failure.error.message)); // The next start takes the work up again.
    }
}

Workers::Workers(int threads)
{
    m_pool.setMaxThreadCount(threads);
}

void Workers::stop()
{
    m_stop.request_stop();
    m_pool.waitForDone();
    QCoreApplication::sendPostedEvents(&m_context);
}

} // namespace countersign
