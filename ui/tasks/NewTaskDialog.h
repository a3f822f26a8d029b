#pragma once

#include "widgets/WorkDialog.h"

#include <QMap>

class QComboBox;
class QLineEdit;
class QPlainTextEdit;

namespace countersign::ui {

class ComparisonForm;
class PathField;

/// Starts a task under one of the policies that list this person as a requester.
class NewTaskDialog : public WorkDialog {
public:
    /// `policies` is not empty.
    NewTaskDialog(Link& link, QWidget* parent, std::vector<QJsonObject> policies);

    /// Makes what it starts a new version of that artifact.
    void supersede(const QString& artifactId) { m_supersedes = artifactId; }

private:
    Result<Work> work() const override;
    bool canBeCalledOff() const override { return true; }
    Undo undo() const override;
    const QJsonObject& policy() const;
    void showPolicy();
    void showKind();
    bool isComparison() const;
    Result<Work> scriptWork() const;

    std::vector<QJsonObject> m_policies;
    QString m_supersedes;
    QComboBox* m_policy;
    Paragraph* m_purpose = new Paragraph;
    QComboBox* m_kind;
    ComparisonForm* m_comparison;
    PathField* m_script;
    QMap<QString, PathField*> m_inputs;
    QPlainTextEdit* m_parameters;
    QLineEdit* m_expires;
};

} // namespace countersign::ui
