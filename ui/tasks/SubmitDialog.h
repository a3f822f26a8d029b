#pragma once

#include "tasks/StartDialog.h"

namespace countersign::ui {

class PathField;

/// Brings in a file that was made elsewhere, under a policy that lists this person as a requester.
class SubmitDialog : public StartDialog {
public:
    /// `policies` is not empty.
    SubmitDialog(Link& link, QWidget* parent, const std::vector<PolicyView>& policies, const QString& path);

private:
    Result<Work> work() const override;
    void sayWhatIsTaken();
    void preferPolicyForFile();

    PathField* m_file;
    Paragraph* m_taken;
};

} // namespace countersign::ui
