#pragma once

#include "api/People.h"
#include "widgets/RecordView.h"
#include "widgets/Screen.h"

class QTabWidget;

namespace countersign::ui {

class PageHeader;
class PeopleTab;
class WorkDialog;

/// Who and what can act: people with their roles and keys, agents, secrets, and tenants with their folders.
class PeopleScreen : public Screen {
    Q_OBJECT

public:
    explicit PeopleScreen(Link& link);

    /// Shows the person or the agent with this account name.
    void open(const QString& account) override;

signals:
    /// A key was made here, or replaced.
    void keysChanged(const QString& person, const QString& fingerprint);

private:
    enum class News : std::uint8_t { Plain, LinksToAccount };

    void addPeople();
    void addInvitations();
    void addAgents();
    void addSecrets();
    void addTenants();
    void addTab(PeopleTab* tab, const QString& title, const QString& summary);
    /// The command brings its tab forward, and opens the dialog.
    void offer(CommandAction* command, const std::function<WorkDialog*()>& ask, News news = News::Plain);

    Link& m_link;
    PageHeader* m_header;
    QTabWidget* m_tabs;
    RecordList<ListPrincipals>* m_people = nullptr;
    RecordList<ListPrincipals>* m_agents = nullptr;
};

} // namespace countersign::ui
