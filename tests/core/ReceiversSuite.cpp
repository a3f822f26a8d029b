#include "core/ReceiversSuite.h"

namespace countersign::test {

void ReceiversSuite::initTestCase()
{
    NEEDS_TOOL_SERVER();
    m_to.emplace();
}

void ReceiversSuite::cleanup()
{
    if (!m_to)
        return;
    for (const QString& effect : Receivers::effects())
        m_to->behave(effect, Manner::Well);
}

void ReceiversSuite::cleanupTestCase()
{
    m_to.reset();
}

} // namespace countersign::test
