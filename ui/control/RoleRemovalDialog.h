#pragma once

#include "common/WorkDialog.h"

class QComboBox;

namespace countersign::ui {

/// Takes one role from a person, or all that they have in a tenant.
class RoleRemovalDialog : public WorkDialog {
public:
    RoleRemovalDialog(Link& link, QWidget* parent);

private:
    Result<Work> work() const override;
    void offer(const QJsonObject& person);

    QComboBox* m_choices;
};

} // namespace countersign::ui
