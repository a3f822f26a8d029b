#pragma once

#include "widgets/WorkDialog.h"

class QComboBox;
class QDateTimeEdit;

namespace countersign::ui {

/// Sets how often a saved comparison runs by itself.
class ScheduleDialog : public WorkDialog {
public:
    ScheduleDialog(Link& link, QWidget* parent, QString name);

private:
    Result<Work> work() const override;
    bool canBeCalledOff() const override { return true; }

    QString m_name;
    QComboBox* m_every;
    QDateTimeEdit* m_first;
};

} // namespace countersign::ui
