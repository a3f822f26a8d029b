#pragma once

#include "preview/RowGrid.h"
#include "preview/SpreadChart.h"

class QPushButton;

namespace countersign::ui {

class Paragraph;
class SearchField;

/// Above a grid, while it has anything to show: counts that each leave only those rows, their spread, and a
/// field to find with.
class QueryBar : public QWidget {
public:
    explicit QueryBar(RowGrid* grid);

    /// "Filter rows", which becomes a field when it is wanted. The caller gives it a place.
    QWidget* filterControl() const { return m_filterControl; }
    /// Empties the fields, for another table or to show every row.
    void clear();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// One of the counts.
    struct Group {
        QString words;
        RowMark mark = RowMark::None;
        std::optional<QString> status;

        bool operator==(const Group&) const = default;
    };

    static std::vector<Group> groupsOf(const TableSummary& summary);
    void addShortcuts();
    void refresh();
    void tell(const QString& words, Tone tone);
    void showGroups(const std::vector<Group>& groups);
    void showFields(const SearchField* wanted = nullptr);
    void choose(qsizetype group);
    void filter();
    void find(int step);

    RowModel* m_model;
    RowGrid* m_grid;
    QWidget* m_counts;
    SpreadChart* m_chart = new SpreadChart;
    QPushButton* m_opener;
    SearchField* m_filter;
    QWidget* m_filterControl;
    SearchField* m_find;
    Paragraph* m_state;
    std::vector<Group> m_groups;
    qsizetype m_chosen = -1;
};

} // namespace countersign::ui
