#include "connection/BackgroundJobs.h"

namespace countersign::ui {

BackgroundJobs::BackgroundJobs()
{
    constexpr int kThreads = 32; // They wait on sockets, not on the processor.
    m_pool.setMaxThreadCount(kThreads);
}

BackgroundJobs::~BackgroundJobs()
{
    m_closing.request_stop();
    m_pool.waitForDone();
}

} // namespace countersign::ui
