#pragma once

#include "widgets/CappedArea.h"
#include "widgets/Facts.h"

namespace countersign::ui {

/// Where a signed address leads. For a mail that is each recipient, and for a call its tool and server.
Facts::List factsOfRoute(const QString& destination);

/// Shows those facts, and scrolls if they are long. With no address it is hidden.
class RouteView : public CappedArea {
public:
    explicit RouteView(Facts* facts = new Facts);

    void display(const QString& destination);

private:
    Facts* m_facts;
};

} // namespace countersign::ui
