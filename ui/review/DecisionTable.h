#pragma once

#include "preview/QueryBar.h"
#include "preview/RowMarks.h"
#include "review/DecisionModel.h"

namespace countersign::ui {

class Banner;
class EmptyState;

/// What is left to decide in a report: the rows that need a person, and then its changes by what is at stake.
class DecisionTable : public QWidget {
    Q_OBJECT

public:
    DecisionTable(Link& link, RowMarks& marks);

    /// With no table, it has nothing to show.
    void display(const Subject& subject, std::optional<qint64> table);
    /// Once the report has been gone through.
    std::optional<Stakes> stakes() const;
    /// Whether it has been gone through, and has no row to decide.
    bool isSettled() const;
    std::optional<RowPlace> currentRow() const;
    RowGrid* grid() const { return m_grid; }
    /// The caller gives these a place.
    QWidget* controls() const { return m_controls; }

signals:
    void stakesChanged();
    void currentRowChanged();

private:
    void takeAnswer();
    void offerProven();

    RowMarks& m_marks;
    DecisionModel* m_model;
    RowGrid* m_grid;
    QueryBar* m_bar;
    Banner* m_problem;
    EmptyState* m_empty;
    QAction* m_acceptProven;
    QPushButton* m_acceptButton;
    QWidget* m_controls;
    QString m_shown; ///< The file and the state of its checks.
    QString m_failure;
};

} // namespace countersign::ui
