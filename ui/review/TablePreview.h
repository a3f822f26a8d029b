#pragma once

#include "client/Review.h"
#include "common/Banner.h"
#include "review/RowModel.h"

class QTabBar;
class QTableView;

namespace countersign::ui {

class TextView;

/// An artifact's content, with a plain word on whatever of it is not in the grid.
class TablePreview : public QWidget {
public:
    explicit TablePreview(Link& link);

    void display(const Review& review);
    void goTo(const Finding& finding);
    /// What the reviewer has not been shown in the grid, if anything.
    QString caveat() const;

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
    Review m_review;
    QSet<int> m_seenSheets;
    QJsonArray m_shown;
    QString m_standingCaveat;
    bool m_isFitted = false;
    bool m_awaitsRows = false;
};

} // namespace countersign::ui
