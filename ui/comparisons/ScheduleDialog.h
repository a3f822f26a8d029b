#pragma once

#include "api/Comparisons.h"
#include "widgets/WorkDialog.h"

class QComboBox;
class QDateTimeEdit;

namespace countersign::ui {

/// "Every day", "Every 3 hours". Empty unless it is scheduled.
QString describeSchedule(const SavedComparison& saved);

/// Sets how often a saved comparison runs by itself.
class ScheduleDialog : public WorkDialog {
public:
    ScheduleDialog(Link& link, QWidget* parent, const SavedComparison& saved);

private:
    Result<Work> work() const override;
    bool canBeCalledOff() const override { return true; }

    QString m_name;
    QComboBox* m_every;
    QDateTimeEdit* m_first;
};

} // namespace countersign::ui
