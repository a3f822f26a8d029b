#pragma once

#include "policies/Draft.h"
#include "policies/PolicyOverview.h"
#include "widgets/CommandAction.h"
#include "widgets/NoteView.h"
#include "widgets/PageHeader.h"
#include "widgets/RecordView.h"
#include "widgets/Screen.h"
#include "widgets/TextView.h"

#include <QTabWidget>

namespace countersign::ui {

/// The policies in force, each with what it decides, its history and its text.
class PolicyBrowser : public Screen {
    Q_OBJECT

public:
    explicit PolicyBrowser(Link& link);

    void open(const QString& policy) override;

signals:
    /// `key` is where to begin.
    void editWanted(const countersign::ui::Draft& draft, const QString& key);

private:
    QWidget* makeHistoryTab();
    void fetchCurrent();
    void display(const PolicyView& policy);
    void showVersion();
    void updateCommands();
    void begin();
    void rollBack();

    Link& m_link;
    RecordList<ListPolicies>* m_list;
    QTabWidget* m_tabs;
    PageHeader* m_header = new PageHeader;
    PolicyOverview* m_overview = new PolicyOverview;
    TextView* m_text;
    RecordList<GetPolicyHistory>* m_history = nullptr;
    NoteView* m_version;
    CommandAction* m_new;
    CommandAction* m_edit;
    CommandAction* m_export;
    CommandAction* m_requests;
    CommandAction* m_rollBack = nullptr;
    PolicyView m_policy; ///< The one on show, with its text. It has no id if there is none.
    std::stop_source m_job;
    std::stop_source m_versionJob;
};

} // namespace countersign::ui
