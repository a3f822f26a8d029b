#include "policies/PolicyBrowser.h"

#include "base/Tr.h"
#include "base/Units.h"
#include "diff/LineDiff.h"
#include "policies/ApplyDialog.h"
#include "policies/Draft.h"
#include "policies/PolicyNotes.h"
#include "policies/StarterDialog.h"
#include "widgets/EntryDelegate.h"
#include "widgets/Layouts.h"
#include "wording/PlainWords.h"

#include <QPushButton>
#include <QSplitter>

#include <algorithm>

namespace countersign::ui {

namespace {

Result<QString> textOfVersion(Client& client, const PolicyView& policy, qint64 version)
{
    return orEmpty(TRY(client.ask(GetPolicy{policy.name, policy.tenant, version})).text);
}

ListEntry entryOfPolicy(const PolicyView& policy)
{
    return {policy.name, policy.purpose,
            policy.openRequests > 0 ? counted(policy.openRequests, "request") : QString(), Tone::Warning};
}

QString summaryOfVersion(const PolicyVersion& version)
{
    if (version.version == 1 || version.changes.empty())
        return version.version == 1 ? Tr::tr("The first version") : Tr::tr("Only its comments or layout");
    const PolicyChange& first = version.changes.front();
    return marked(first.direction == Direction::Wider ? Tone::Warning : Tone::Plain, first.sentence);
}

} // namespace

PolicyBrowser::PolicyBrowser(Link& link)
    : m_link(link)
    , m_list(named(
          new RecordList<ListPolicies>(
              link,
              {{Tr::tr("Policy"), 20, &PolicyView::name},
               {Tr::tr("Purpose"), 10, &PolicyView::purpose},
               {Tr::tr("Waiting"), 8, [](const PolicyView& policy) { return entryOfPolicy(policy).chip; }}},
              Tr::tr("No policy yet. A policy says what a task may do, and where its files may go. "
                     "Nothing can run without one.")),
          "policies", Tr::tr("Policies")))
    , m_tabs(named(new QTabWidget, "tabs", Tr::tr("Views of the policy")))
    , m_text(new TextView("policyText", Tr::tr("The policy's text")))
    , m_version(new NoteView("versionChanges", Tr::tr("What this version changed")))
    , m_new(new CommandAction(this, "newPolicy", Tr::tr("New policy…"), QKeySequence::New))
    , m_edit(new CommandAction(this, "editPolicy", Tr::tr("Edit"), Qt::CTRL | Qt::Key_E))
    , m_export(new CommandAction(this, "exportWorksheet", Tr::tr("Export worksheet…"), Qt::CTRL | Qt::Key_P))
    , m_requests(new CommandAction(this, "showRequests", Tr::tr("See requests"), Qt::CTRL | Qt::Key_R))
{
    m_new->setProperty("isGlobal", true);
    m_text->setProperty("isVerbatim", true);
    m_tabs->addTab(m_overview, Tr::tr("Overview"));
    m_tabs->addTab(makeHistoryTab(), Tr::tr("History"));
    m_tabs->addTab(m_text, "TOML");
    m_header->add(overflowButton({m_export}));
    m_header->add(m_requests);
    m_header->addMain(m_edit);
    auto* listHeader = new PageHeader(Tr::tr("Policies"));
    listHeader->add(m_new);
    new EntryDelegate(m_list, [this](int row) { return entryOfPolicy(m_list->records()->at(row)); });
    m_list->offerIfEmpty(Icon::Policies, m_new);
    offerInContextMenu(m_list, {m_edit, m_requests, m_export, nullptr, m_new});
    QWidget* detail = stackOf({m_header, m_tabs}, 1);
    setPanes({{stackOf({listHeader, m_list}, 1), dp(290)}, {detail, 0}});
    setFocusProxy(m_list);

    connect(m_list, &RecordView::currentRecordChanged, this, &PolicyBrowser::fetchCurrent);
    connect(m_list, &RecordView::activated, m_edit, &QAction::trigger);
    connect(m_list->records(), &ListModel::refreshed, this,
            [this, detail] { detail->setVisible(m_list->records()->rowCount() > 0); });
    connect(m_new, &QAction::triggered, this, &PolicyBrowser::begin);
    connect(m_edit, &QAction::triggered, this, [this] { emit editWanted(Draft::of(m_policy), {}); });
    connect(m_overview, &PolicyOverview::changeWanted, this,
            [this](Question question) { emit editWanted(Draft::of(m_policy), nameOf(question)); });
    connect(m_requests, &QAction::triggered, this, [this] { emit wanted({Place::Requests}); });
    connect(m_export, &QAction::triggered, this, [this] {
        offerWorksheetExport(this, orEmpty(m_policy.text),
                             [this](const QString& words, Tone tone) { emit notice(words, tone); });
    });
    display({});
}

QWidget* PolicyBrowser::makeHistoryTab()
{
    auto* tab = new QSplitter(Qt::Vertical);
    m_history = named(
        new RecordList<GetPolicyHistory>(
            m_link,
            {{Tr::tr("Version"), 7, &PolicyVersion::key},
             {Tr::tr("By"), 14,
              [this](const PolicyVersion& each) { return m_link.displayName(each.author); }},
             {Tr::tr("Applied"), 18, [](const PolicyVersion& each) { return plainMoment(each.applied); }},
             {Tr::tr("Change"), 20, summaryOfVersion}},
            Tr::tr("No policy is selected.")),
        "history", Tr::tr("The policy's versions"));
    m_history->setTextElideMode(Qt::ElideRight);
    m_rollBack = new CommandAction(tab, "rollBack", Tr::tr("Roll back to this version…"),
                                   Qt::CTRL | Qt::Key_B, Icon::Return);
    offerInContextMenu(m_history, {m_rollBack});
    tab->addWidget(m_history);
    tab->addWidget(stackOf({m_version, padded(rowOf({nullptr, m_rollBack->button()}), {20, 12, 20, 12})}, 0));
    tab->setChildrenCollapsible(false);
    tab->setSizes({240, 460});
    tab->setFocusProxy(m_history);
    connect(m_history, &RecordView::currentRecordChanged, this, &PolicyBrowser::showVersion);
    connect(m_rollBack, &QAction::triggered, this, &PolicyBrowser::rollBack);
    return tab;
}

void PolicyBrowser::open(const QString& policy)
{
    m_list->reveal(policy);
}

void PolicyBrowser::fetchCurrent()
{
    const PolicyView listed = orEmpty(m_list->current());
    m_job.request_stop();
    if (listed.id != m_policy.id || listed.id.isEmpty())
        display({});
    if (!listed.id.isEmpty())
        m_job = m_link.run(
            this, [listed](Client& client) { return client.ask(GetPolicy{listed.name, listed.tenant}); },
            [this](const Result<PolicyView>& policy) {
                policy ? display(*policy)
                       : m_overview->showFailure(policy.error().message, [this] { fetchCurrent(); });
            });
}

void PolicyBrowser::display(const PolicyView& policy)
{
    m_policy = policy;
    const PolicyView listed = policy.id.isEmpty() ? orEmpty(m_list->current()) : policy;
    const QString edition = Tr::tr("Version %1 · applied by %2 %3")
                                .arg(QString::number(listed.version), m_link.displayName(listed.author),
                                     plainMoment(listed.applied));
    m_header->display(listed.name, listed.id.isEmpty()           ? QString()
                                   : m_link.tenants().size() > 1 ? listed.tenant + " · " + edition
                                                                 : edition);
    m_overview->display(orEmpty(policy.text), policy.mayEdit);
    m_text->display(orEmpty(policy.text), Tr::tr("Loading…"));
    m_history->records()->setRequest(
        policy.id.isEmpty() ? std::nullopt : std::optional(GetPolicyHistory{policy.name, policy.tenant}));
    updateCommands();
}

void PolicyBrowser::showVersion()
{
    const PolicyVersion version = orEmpty(m_history->current());
    const qint64 number = version.version;
    updateCommands();
    m_versionJob.request_stop();
    if (number <= 1) {
        m_version->display(version.version == 0 ? Notes() : notesOfFirstVersion(version.changes));
        return;
    }
    m_versionJob = m_link.run(
        this,
        [policy = m_policy, number](Client& client) -> Result<QStringList> {
            const QString before = TRY(textOfVersion(client, policy, number - 1));
            return changedLines(before, TRY(textOfVersion(client, policy, number)));
        },
        [this, version](const Result<QStringList>& lines) {
            Notes notes = notesOfChanges(version.changes);
            std::ranges::copy(notesOfChangedLines(lines.value_or(QStringList())), std::back_inserter(notes));
            m_version->display(notes);
        });
}

void PolicyBrowser::updateCommands()
{
    const QString notAdmin = Tr::tr("Only an administrator of its tenant can change a policy.");
    const QString none = m_policy.id.isEmpty() ? Tr::tr("No policy is selected.") : "";
    const QString unless = m_policy.id.isEmpty() || m_policy.mayEdit ? none : notAdmin;
    m_new->disableBecause(m_link.holds(Role::Admin) ? QString() : notAdmin);
    m_edit->disableBecause(unless);
    m_export->disableBecause(none);
    const PolicyVersion version = orEmpty(m_history->current());
    m_rollBack->disableBecause(unless.isEmpty() && (version.version == 0 || version.sha256 == m_policy.sha256)
                                   ? Tr::tr("Select a version other than the one in force.")
                                   : unless);
    m_requests->hideBecause(m_policy.openRequests > 0 ? QString()
                                                      : Tr::tr("No request waits under this policy."));
}

void PolicyBrowser::begin()
{
    auto* dialog = new StarterDialog(m_link, this);
    connect(dialog, &StarterDialog::begun, this,
            [this](const QString& text) { emit editWanted({text}, "purpose.result"); });
    dialog->open();
}

void PolicyBrowser::rollBack()
{
    const qint64 number = orEmpty(m_history->current()).version;
    m_link.run(
        this, [policy = m_policy, number](Client& client) { return textOfVersion(client, policy, number); },
        [this, number, base = m_policy.version](const Result<QString>& text) {
            if (!text) {
                emit notice(text.error().message, Tone::Bad);
                return;
            }
            auto* dialog
                = new ApplyDialog(m_link, this, Tr::tr("Roll back to version %1").arg(number), *text, base);
            dialog->announceOn(this);
            dialog->open();
        });
}

} // namespace countersign::ui
