#pragma once

#include "api/Tasks.h"
#include "widgets/WorkDialog.h"

class QComboBox;
class QLineEdit;

namespace countersign::ui {

class ApproverNotice;

/// A form whose request starts a task, under one of some policies.
class StartDialog : public WorkDialog {
    Q_OBJECT

public:
    /// `policies` is not empty. The form begins with the choice among them, and the task's title.
    StartDialog(Link& link, QWidget* parent, const QString& heading, const QString& confirmText,
                std::vector<PolicyView> policies);

    /// Makes what it starts a new version of that file, under the same title.
    void supersede(const ArtifactView& artifact);

signals:
    void started(const countersign::TaskId& task) const;
    void policyChosen();

protected:
    const PolicyView& policy() const;
    /// Chooses the first that suits, if any does.
    void preferPolicy(const std::function<bool(const PolicyView&)>& suits);
    QString title() const;
    const ArtifactId& supersedes() const { return m_supersedes; }
    bool canBeCalledOff() const override { return true; }

    /// Safe on any thread.
    Done follow(const TaskId& task) const
    {
        return {.then = [this, task] { emit started(task); },
                .undo = [task](Client& client) { return outcomeOf(client.ask(CancelTask{task})); }};
    }

private:
    void describePolicy();
    void lookForApprovers();

    std::vector<PolicyView> m_policies;
    QComboBox* m_policy;
    QLineEdit* m_title;
    ApproverNotice* m_lackOfApprover;
    ArtifactId m_supersedes;
};

} // namespace countersign::ui
