#pragma once

#include "preview/QueryBar.h"
#include "preview/RowGrid.h"
#include "preview/RowModel.h"
#include "preview/SheetBar.h"
#include "preview/View.h"
#include "widgets/Banner.h"
#include "widgets/TextView.h"

namespace countersign::ui {

/// A file's sheets, rows or plain lines, with a plain word on whatever of it is not in the grid.
class TablePreview : public View {
    Q_OBJECT

public:
    /// `name` is the grid's.
    explicit TablePreview(Link& link, const QString& name = "preview");

    void display(const Subject& subject) override;
    void goTo(const Finding& finding) override;
    QString caveat() const override;
    bool hasContent() const override { return !m_awaitsRows; }

    std::optional<RowPlace> currentRow() const;
    RowGrid* grid() const { return m_grid; }
    /// The caller gives these a place.
    QWidget* controls() const { return m_bar->filterControl(); }

signals:
    void currentRowChanged();

private:
    void showTable();
    void takePage();
    void arrive();
    void showCurrentCell();

    RowModel* m_model;
    RowGrid* m_grid;
    QueryBar* m_bar;
    Banner* m_caveat = new Banner;
    TextView* m_aboveHeader;
    TextView* m_cell;
    SheetBar* m_sheets = new SheetBar;
    Subject m_subject;
    QSet<int> m_seenSheets;
    QString m_standingCaveat;
    std::optional<Finding> m_destination; ///< Reached once the rows are in the file's order.
    int m_lastColumn = -1; ///< The current cell's, to go back to after a new query.
    bool m_awaitsRows = false;
};

} // namespace countersign::ui
