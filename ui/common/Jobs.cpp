#include "common/Jobs.h"

namespace countersign::ui {

Jobs::Jobs()
{
    constexpr int kThreads = 32; // They wait on sockets, not on the processor.
    m_pool.setMaxThreadCount(kThreads);
}

Jobs::~Jobs()
{
    m_closing.request_stop();
    m_pool.waitForDone();
}

} // namespace countersign::ui
