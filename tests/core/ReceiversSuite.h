#pragma once

#include "support/Receivers.h"

namespace countersign::test {

/// For a suite whose tests share one receiver of each kind, which each test finds behaving well.
class ReceiversSuite : public QObject {
    Q_OBJECT

protected:
    std::optional<Receivers> m_to;

private slots:
    void initTestCase();
    void cleanup();
    void cleanupTestCase();
};

} // namespace countersign::test
