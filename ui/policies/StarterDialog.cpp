#include "policies/StarterDialog.h"

#include "api/Policies.h"
#include "base/Ids.h"
#include "base/Tr.h"
#include "operations/Starters.h"
#include "policy/PolicyText.h"
#include "widgets/EntryDelegate.h"

#include <QDir>
#include <QFormLayout>

namespace countersign::ui {

namespace {

constexpr double kStartersShown = 7.5; // The half shows that more follow.

struct StarterWords {
    QString name;
    QString title;
    QString about;
};

std::vector<StarterWords> starterWords()
{
    return {
        {"simple-report", Tr::tr("A simple report"),
         Tr::tr("Code is given a table, and makes a report of it. It has no network.")},
        {"report-pack", Tr::tr("Report of several files"),
         Tr::tr("An agent makes a document, a workbook and charts from one file. They are signed once, and "
                "arrive together.")},
        {"web-research", Tr::tr("Web research"),
         Tr::tr("An agent searches public sites, follows the results from page to page, and lists its "
                "sources.")},
        {"public-research", Tr::tr("Public research"),
         Tr::tr("An agent reads the sites that you list and writes notes. It is given none of your data.")},
        {"confidential-summary", Tr::tr("Confidential workbook summary"),
         Tr::tr("Code works on a confidential table, and only a summary can come out.")},
        {"supplier-discrepancy", Tr::tr("Supplier discrepancy"),
         Tr::tr("An agent checks your prices against a supplier's site, and cites a page for each.")},
        {"price-comparison", Tr::tr("Price comparison, with no code"),
         Tr::tr("An analyst compares two price lists, and needs no agent.")},
        {"record-update", Tr::tr("Record update"),
         Tr::tr("Rows of a report become a change to a database, with an approval of its own.")},
        {"new-records", Tr::tr("New records"),
         Tr::tr("Rows of a report are added to a database, or change the records that it has.")},
        {"mail", Tr::tr("Mail"),
         Tr::tr("An agent writes a mail. Once approved, it is sent to recipients that you allow.")},
        {"web-request", Tr::tr("Web request"),
         Tr::tr("An agent prepares a request for a web service. Once approved, it is sent, and the reply is "
                "kept.")},
        {"portal-form", Tr::tr("Portal form"),
         Tr::tr("An agent fills in a site's form, which is submitted only once it is approved.")},
        {"tool-gateway", Tr::tr("Another server's tools"),
         Tr::tr("An agent uses an MCP server. Reads pass at once, and each write waits for approval.")},
        {"file-intake", Tr::tr("File intake"),
         Tr::tr("Files that were made elsewhere are checked and signed for like any other.")}};
}

} // namespace

StarterDialog::StarterDialog(Link& link, QWidget* parent)
    : WorkDialog(link, parent, Tr::tr("New policy"), Tr::tr("Begin"))
    , m_starter(named(new QTreeWidget, "starter", Tr::tr("What to begin from")))
    , m_name(named(new QLineEdit, "name", {}))
    , m_tenant(named(new QComboBox, "tenant", {}))
    , m_folder(new PathField(PathField::Kind::Folder, "folder", Tr::tr("the folder for approved files"), {}))
    , m_alone(named(new QCheckBox, "alone", Tr::tr("I work alone: let me approve my own requests")))
{
    m_starter->setColumnCount(2);
    for (const StarterWords& words : starterWords())
        new QTreeWidgetItem(m_starter, {words.title, words.about});
    new EntryDelegate(m_starter, [all = starterWords()](int row) {
        return ListEntry{all.at(row).title, all.at(row).about};
    });
    m_starter->setFixedSize(dp(600), qRound(kStartersShown * m_starter->sizeHintForRow(0)));
    m_alone->setText(m_alone->accessibleName());
    m_tenant->addItems(link.tenantsAs(Role::Admin));
    m_name->setPlaceholderText(Tr::tr("With no spaces, such as weekly-stock"));
    m_folder->setPath(Preferences(link.home()).usualInbox());
    addRow(m_starter);
    addRow(Tr::tr("Name"), m_name);
    addRow(Tr::tr("Tenant"), m_tenant);
    addRow(Tr::tr("Send files to"), m_folder);
    addRow({}, m_alone);
    form()->setRowVisible(m_tenant, m_tenant->count() > 1);
    connect(m_starter, &QTreeWidget::currentItemChanged, this, [this] {
        form()->setRowVisible(m_folder, deliversToFolder(chosenStarter()));
        refit();
    });
    m_starter->setCurrentItem(m_starter->topLevelItem(0));
}

QString StarterDialog::chosenStarter() const
{
    return starterWords().at(std::max(m_starter->currentIndex().row(), 0)).name;
}

Result<WorkDialog::Work> StarterDialog::work() const
{
    const QString name = m_name->text().trimmed();
    if (name.isEmpty() || m_folder->path().isEmpty())
        return fail(ErrorCode::Usage, Tr::tr("Give it a name and a folder."));
    TRY(checkName(name, Tr::tr("a policy")));
    const QString tenant = m_tenant->currentText();
    const auto starter = PolicyText::of(starterPolicy(
        chosenStarter(), {tenant,
                          {link().person()},
                          QDir::cleanPath(m_folder->path()),
                          m_alone->isChecked() ? Approver::RequesterToo : Approver::SomeoneElse}));
    if (!starter)
        return fail(ErrorCode::Internal, Tr::tr("The starter cannot be read."));
    return [=, this, text = TRY(starter->with({"name"}, name)).text()](Client& client) -> Result<Done> {
        if (client.ask(GetPolicy{name, tenant}))
            return fail(ErrorCode::Conflict, Tr::tr("There is a policy named %1 already.").arg(name));
        return Done{.then = [this, text] { emit begun(text); }};
    };
}

} // namespace countersign::ui
