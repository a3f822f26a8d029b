#pragma once

#include "tasks/StartDialog.h"

class QPlainTextEdit;

namespace countersign::ui {

class ComparisonForm;
class PathField;

/// Starts a script or a comparison, under one of the policies that list this person as a requester.
class NewTaskDialog : public StartDialog {
public:
    enum class Offering : std::uint8_t { Anything, OnlyComparisons };

    /// `policies` is not empty.
    NewTaskDialog(Link& link, QWidget* parent, std::vector<PolicyView> policies,
                  Offering offering = Offering::Anything);

private:
    Result<Work> work() const override;
    void showPolicy();
    void showKind();
    bool isComparison() const;
    Result<Work> scriptWork() const;

    Offering m_offering;
    QComboBox* m_kind;
    ComparisonForm* m_comparison;
    PathField* m_script;
    QMap<QString, PathField*> m_inputs;
    QPlainTextEdit* m_parameters;
    QLineEdit* m_expires;
};

} // namespace countersign::ui
