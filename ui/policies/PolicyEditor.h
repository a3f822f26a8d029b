#pragma once

#include "api/People.h"
#include "connection/Link.h"
#include "policies/Draft.h"
#include "policies/PolicyForm.h"
#include "policies/TomlEditor.h"
#include "policies/TrialPane.h"
#include "policy/Policy.h"
#include "policy/PolicyText.h"
#include "widgets/Banner.h"
#include "widgets/CommandAction.h"
#include "widgets/NoteView.h"
#include "widgets/PageHeader.h"
#include "widgets/Screen.h"

#include <QTabWidget>

namespace countersign::ui {

/// The form, beside what it comes to. The text is the draft: the form only edits it.
class PolicyEditor : public Screen {
    Q_OBJECT

public:
    explicit PolicyEditor(Link& link);

    /// `key` is where to begin.
    void openDraft(const Draft& draft, const QString& key = {});
    /// Opens the draft that was left unfinished, if there is one.
    bool resume();
    /// Gives the draft up, unless that would lose a change.
    bool closeIfUnchanged();

signals:
    /// With the policy's id, if it was applied.
    void closed(const QString& policy);

private:
    void addShortcuts();
    void edit(const QStringList& path, const QJsonValue& value);
    void takeSample(const QStringList& path);
    void chooseTools(const QString& connector);
    void readText();
    void fetchColleagues();
    Colleagues colleagues() const;
    void showRemarks();
    void showStanding(const QStringList& warnings);
    void askExecutor();
    void takePreview(const Result<PolicyPreview>& answer);
    /// 0 if the draft has been given another name, and so is a new policy.
    qint64 expectedVersion() const;
    void merge();
    void apply();
    void discard();
    void finish(const QString& policy);

    Link& m_link;
    PageHeader* m_header = new PageHeader;
    Chip* m_standing;
    Banner* m_conflict;
    PolicyForm* m_form = new PolicyForm;
    QTabWidget* m_tabs;
    TomlEditor* m_toml = new TomlEditor;
    Paragraph* m_errors;
    NoteView* m_worksheet;
    TrialPane* m_trial;
    NoteView* m_changes;
    CommandAction* m_export;
    CommandAction* m_discard;
    CommandAction* m_apply;

    std::optional<Draft> m_draft;
    std::optional<PolicyText> m_text;
    std::optional<Policy> m_policy;
    std::vector<Problem> m_problems;
    std::optional<std::vector<PrincipalView>> m_principals;
    QStringList m_executorsWarnings; ///< Those that only it can know of, such as a missing folder.
    QString m_obstacle; ///< Why the executor would refuse it, if that is known.
    size_t m_problemsVisited = 0;
    QTimer m_pause;
    std::stop_source m_job;
};

} // namespace countersign::ui
