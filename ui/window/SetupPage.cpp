#include "window/SetupPage.h"

#include "operations/Administration.h"
#include "operations/Starters.h"
#include "policy/Policy.h"
#include "widgets/PathField.h"
#include "widgets/WorkDialog.h"

#include <QComboBox>
#include <QDir>
#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>

namespace countersign::ui {
namespace {

enum StarterChoice : std::uint8_t { WithColleagues, Alone, NoStarters };

/// Finds out what could go wrong with the folder before anything is made that cannot be made again.
Result<> prepareInbox(const Home& home, const QString& folder)
{
    if (folder.isEmpty())
        return fail(ErrorCode::Usage, Tr::tr("Choose a folder for approved files."));
    if ((folder + '/').startsWith(home.path() + '/'))
        return fail(ErrorCode::Usage,
                    Tr::tr("The folder for approved files cannot be inside Countersign's own home."));
    if (!QDir().mkpath(folder) || !QFileInfo(folder).isWritable())
        return fail(ErrorCode::Storage, Tr::tr("Files cannot be written in %1.").arg(folder));
    return {};
}

Result<> applyStarters(const Home& home, const Identity& identity, const StarterChoices& choices,
                       const std::stop_token& stop)
{
    Client client = TRY(Client::openAs(home, identity, IfStopped::Start, stop));
    for (const QString& name : starterNames()) {
        if (isReadyToUse(name))
            TRY(applyPolicy(client, starterPolicy(name, choices)));
    }
    return {};
}

} // namespace

SetupPage::SetupPage(Home home)
    : WelcomePage(
          Tr::tr("Set up Countersign"),
          Tr::tr("Agents run their code in sandboxes, and nothing that they make leaves until a person "
                 "signs for it. "
                 "This makes your signing key, and gives you every role."),
          Tr::tr("Set up"))
    , m_home(std::move(home))
    , m_name(named(new QLineEdit(qEnvironmentVariable("USER")), "name", {}))
    , m_tenant(named(new QLineEdit, "tenant", {}))
    , m_starters(named(new QComboBox, "starters", {}))
    , m_folder(new PathField(PathField::Kind::Folder, "folder", Tr::tr("the folder for approved files"), {}))
{
    m_name->setPlaceholderText(Tr::tr("With no spaces"));
    m_tenant->setPlaceholderText(Tr::tr("With no spaces, such as purchasing"));
    m_starters->addItems({Tr::tr("I work with others: someone else approves my requests"),
                          Tr::tr("I work alone: let me approve my own requests"),
                          Tr::tr("None: I will write my own policies")});
    m_folder->setPath(QDir::home().filePath(kUsualInbox));

    addLabelledRow(form(), Tr::tr("Your name"), m_name);
    addLabelledRow(form(), Tr::tr("Your team (tenant)"), m_tenant);
    m_key = std::make_unique<KeyFields>(form());
    addLabelledRow(form(), Tr::tr("Starter policies"), m_starters);
    addLabelledRow(form(), Tr::tr("Deliver files to"), m_folder);
    setFocusProxy(m_name);
    for (const QLineEdit* field : findChildren<QLineEdit*>())
        connect(field, &QLineEdit::returnPressed, this, &SetupPage::confirm);
    connect(m_starters, &QComboBox::currentIndexChanged, this,
            [this](int choice) { form()->setRowVisible(m_folder, choice != NoStarters); });
    offerInstead(Tr::tr("I have an invitation to a team"));
}

Result<WelcomePage::Work> SetupPage::work() const
{
    const KeyFields::Chosen key = TRY(m_key->chosen());
    const QString name = m_name->text().trimmed();
    const StarterChoices choices{m_tenant->text().trimmed(),
                                 {name},
                                 QDir::cleanPath(m_folder->path()),
                                 m_starters->currentIndex() == Alone ? Approver::RequesterToo
                                                                     : Approver::SomeoneElse};
    if (name.isEmpty() || choices.tenant.isEmpty())
        return fail(ErrorCode::Usage, Tr::tr("Give your name and your team's."));

    return [=, home = m_home, wantsStarters = m_starters->currentIndex() != NoStarters](
               const std::stop_token& stop) -> Result<Identity> {
        if (wantsStarters)
            TRY(prepareInbox(home, choices.folder));
        const KeyStore keys = key.keysIn(home, stop);
        // An earlier press may have got as far as the policies.
        auto identity = initialiseHome(home, keys, choices.tenant, name, key.place);
        if (!identity && identity.error().code == ErrorCode::Conflict && keys.has(name))
            identity = unlockIdentity(keys, name);
        if (identity && wantsStarters)
            TRY(applyStarters(home, *identity, choices, stop));
        return identity;
    };
}

} // namespace countersign::ui
