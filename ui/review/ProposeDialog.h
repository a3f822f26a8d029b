#pragma once

#include "client/Review.h"
#include "common/WorkDialog.h"

class QComboBox;
class QTableView;

namespace countersign::ui {

/// Picks the rows of a report from which a change set is made.
class ProposeDialog : public WorkDialog {
public:
    ProposeDialog(Link& link, QWidget* parent, Review report);

private:
    Result<Work> work() const override;

    Review m_report;
    QComboBox* m_changeSet;
    QComboBox* m_which;
    QTableView* m_grid;
};

} // namespace countersign::ui
