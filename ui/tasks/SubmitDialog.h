#pragma once

#include "widgets/WorkDialog.h"

class QComboBox;

namespace countersign::ui {

class PathField;

/// Brings in a file that was made elsewhere, under a policy that lists this person as a requester.
class SubmitDialog : public WorkDialog {
public:
    /// `policies` is not empty.
    SubmitDialog(Link& link, QWidget* parent, const std::vector<QJsonObject>& policies, const QString& path);

    /// Makes what it starts a new version of that artifact.
    void supersede(const QString& artifactId) { m_supersedes = artifactId; }

private:
    Result<Work> work() const override;
    bool canBeCalledOff() const override { return true; }

    QString m_supersedes;
    QComboBox* m_policy;
    PathField* m_file;
};

} // namespace countersign::ui
