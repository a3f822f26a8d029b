#pragma once

#include "policies/Fields.h"
#include "preview/RowGrid.h"
#include "preview/RowModel.h"
#include "preview/SpreadChart.h"
#include "widgets/Paragraph.h"

#include <QLineEdit>

namespace countersign::ui {

/// Above a grid: its counts, each of which shows only those rows, their spread, and fields to filter and
/// find.
class QueryBar : public QWidget {
public:
    QueryBar(RowModel* model, RowGrid* grid);

    /// Empties the fields, for another table or to show every row.
    void clear();

private:
    /// One of the counts.
    struct Group {
        QString words;
        Tone tone = Tone::Plain;
        RowMark mark = RowMark::None;
        std::optional<QString> status;

        bool operator==(const Group&) const = default;
    };

    static std::vector<Group> groupsOf(const TableSummary& summary);
    void addShortcuts();
    void refresh();
    void showGroups(const std::vector<Group>& groups);
    void choose(qsizetype group);
    void filter();
    void find(int step);

    RowModel* m_model;
    RowGrid* m_grid;
    QWidget* m_counts = new QWidget;
    SpreadChart* m_chart = new SpreadChart;
    QLineEdit* m_filter;
    QLineEdit* m_find;
    Paragraph* m_state;
    std::vector<Group> m_groups;
    qsizetype m_chosen = -1;
    QTimer m_typing;
};

} // namespace countersign::ui
