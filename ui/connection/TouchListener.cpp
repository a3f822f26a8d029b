#include "connection/TouchListener.h"

#include "client/Touch.h"

#include <mutex>

namespace countersign::ui {
namespace {

const TouchListener*& listenerOfThread()
{
    thread_local const TouchListener* listener = nullptr;
    return listener;
}

} // namespace

TouchListener::TouchListener(std::function<void()> tell)
    : m_tell(std::move(tell))
{
    static std::once_flag once;
    std::call_once(once, onTouchWanted, [] {
        if (const TouchListener* listener = listenerOfThread())
            listener->m_tell();
    });
    listenerOfThread() = this;
}

TouchListener::~TouchListener()
{
    listenerOfThread() = nullptr;
}

} // namespace countersign::ui
