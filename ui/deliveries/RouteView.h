#pragma once

#include "widgets/Facts.h"

#include <QScrollArea>

namespace countersign::ui {

/// Where a signed address leads. For a mail that is each recipient, and for a call its tool and server.
Facts::List factsOfRoute(const QString& destination);

/// Shows those facts, and scrolls if they are long. With no address it is hidden.
class RouteView : public QScrollArea {
public:
    RouteView();

    void display(const QString& destination);
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;
    int heightForWidth(int width) const override;

private:
    Facts* m_facts = new Facts;
};

} // namespace countersign::ui
