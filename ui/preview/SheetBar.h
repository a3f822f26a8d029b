#pragma once

#include "preview/Subject.h"

#include <QTabBar>

namespace countersign::ui {

/// A tab for each of a file's tables. It is hidden unless there are several.
class SheetBar : public QTabBar {
public:
    SheetBar();

    /// The first becomes current, and nothing is signalled.
    void display(const std::vector<Table>& tables);

protected:
    // Qt 6.4 measures every tab whenever one comes or goes, even while the bar is hidden.
    QSize tabSizeHint(int tab) const override
    {
        return m_isFilling ? QSize(1, 1) : QTabBar::tabSizeHint(tab);
    }
    QSize minimumTabSizeHint(int tab) const override { return tabSizeHint(tab); }

private:
    bool m_isFilling = false;
};

} // namespace countersign::ui
