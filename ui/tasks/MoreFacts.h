#pragma once

#include "widgets/Facts.h"

namespace countersign::ui {

/// Ids, digests and codes, which are one click away.
class MoreFacts : public QWidget {
public:
    /// The link that shows them is called `objectName`, and they are that with "Facts" after it.
    explicit MoreFacts(const QString& objectName);

    void display(const Facts::List& facts) { m_facts->display(facts); }

private:
    Facts* m_facts = new Facts;
};

} // namespace countersign::ui
