#pragma once

#include "common/Banner.h"
#include "preview/RowModel.h"
#include "preview/View.h"

class QTabBar;
class QTableView;

namespace countersign::ui {

class TextView;

/// A file's sheets, rows or plain lines, with a plain word on whatever of it is not in the grid.
class TablePreview : public View {
public:
    explicit TablePreview(Link& link);

    void display(const Subject& subject) override;
    void goTo(const Finding& finding) override;
    QString caveat() const override;

private:
    void showTable();
    void fitColumns();
    void showCurrentCell();

    RowModel* m_model;
    QTableView* m_grid;
    Banner* m_caveat = new Banner;
    TextView* m_aboveHeader;
    TextView* m_cell;
    QTabBar* m_sheets;
    Subject m_subject;
    QSet<int> m_seenSheets;

    QString m_standingCaveat;
    bool m_isFitted = false;
    bool m_awaitsRows = false;
};

} // namespace countersign::ui
