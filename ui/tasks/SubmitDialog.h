#pragma once

#include "common/WorkDialog.h"

class QComboBox;

namespace countersign::ui {

class PathField;

/// Brings in a file that was made elsewhere, under a policy that lists this person as a requester.
class SubmitDialog : public WorkDialog {
public:
    /// `policies` is not empty.
    SubmitDialog(Link& link, QWidget* parent, const std::vector<QJsonObject>& policies, const QString& path);

private:
    Result<Work> work() const override;
    bool canBeCalledOff() const override { return true; }

    QComboBox* m_policy;
    PathField* m_file;
};

} // namespace countersign::ui
