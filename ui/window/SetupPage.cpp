#include "window/SetupPage.h"

#include "api/Names.h"
#include "connection/Preferences.h"
#include "operations/Administration.h"
#include "operations/Sample.h"
#include "operations/Starters.h"
#include "policy/Policy.h"
#include "widgets/PathField.h"
#include "widgets/WorkDialog.h"

#include <QComboBox>
#include <QDir>
#include <QFormLayout>
#include <QLineEdit>
#include <QRegularExpression>

namespace countersign::ui {
namespace {

enum StarterChoice : std::uint8_t { WithColleagues, Alone, NoStarters };

Result<> applyStarters(Client& client, const StarterChoices& choices)
{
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
          Tr::tr(
              "Agents do their work in sandboxes, and nothing that they make leaves until a person signs for "
              "it. This makes your signing key, and puts you in charge."),
          Tr::tr("Set up"))
    , m_home(std::move(home))
    , m_displayName(named(new QLineEdit, "displayName", {}))
    , m_name(named(new QLineEdit(qEnvironmentVariable("USER")), "name", {}))
    , m_tenant(named(new QLineEdit, "tenant", {}))
    , m_starters(named(new QComboBox, "starters", {}))
    , m_meaning(named(new Paragraph, "meaning", Tr::tr("What this choice means")))
    , m_folder(new PathField(PathField::Kind::Folder, "folder", Tr::tr("the folder for approved files"), {}))
{
    m_displayName->setPlaceholderText(Tr::tr("As colleagues know you"));
    m_name->setPlaceholderText(Tr::tr("With no spaces. Your signatures carry it"));
    m_tenant->setPlaceholderText(Tr::tr("Such as Purchasing"));
    m_starters->addItems({Tr::tr("Someone else approves what I ask for"),
                          Tr::tr("I work alone, and approve what I ask for"),
                          Tr::tr("None: I will write my own")});
    m_folder->setPath(QDir::home().filePath(kUsualInbox));

    addLabelledRow(form(), Tr::tr("Your name"), m_displayName);
    addLabelledRow(form(), Tr::tr("Account name"), m_name);
    addLabelledRow(form(), Tr::tr("Your team"), m_tenant);
    m_key = std::make_unique<KeyFields>(form());
    addLabelledRow(form(), Tr::tr("Starter policies"), m_starters);
    form()->addRow(QString(), m_meaning);
    addLabelledRow(form(), Tr::tr("Send files to"), m_folder);
    setFocusProxy(m_displayName);
    for (const QLineEdit* field : findChildren<QLineEdit*>())
        connect(field, &QLineEdit::returnPressed, this, &SetupPage::confirm);
    connect(m_starters, &QComboBox::currentIndexChanged, this, &SetupPage::explainStarters);
    explainStarters();
    offerInstead(Tr::tr("I have an invitation to a team"));
    connect(this, &WelcomePage::identified, this,
            [this] { Preferences(m_home).setUsualInbox(QDir::cleanPath(m_folder->path())); });
}

void SetupPage::explainStarters()
{
    const QStringList meanings{
        Tr::tr("You approve what agents and colleagues ask for. A task that you start needs a colleague."),
        Tr::tr("Nobody gives your own tasks a second look. You can change that in each policy."),
        Tr::tr("A policy says what a task may read, make and send. Nothing runs without one.")};
    m_meaning->display(meanings.value(m_starters->currentIndex()), Tone::Muted);
    form()->setRowVisible(m_folder, m_starters->currentIndex() != NoStarters);
}

/// "R-D-Purchasing" for "R&D Purchasing", and "Zoe" for "Zoë".
QString SetupPage::accountNameFrom(const QString& words)
{
    static const QRegularExpression accents(R"(\p{M})");
    static const QRegularExpression unusable("[^A-Za-z0-9._@-]+");
    return words.normalized(QString::NormalizationForm_D)
        .remove(accents)
        .split(unusable, Qt::SkipEmptyParts)
        .join('-');
}

Result<WelcomePage::Work> SetupPage::work() const
{
    const KeyFields::Chosen key = TRY(m_key->chosen());
    const QString displayName = TRY(parseDisplayName(m_displayName->text()));
    const QString name = m_name->text().trimmed().isEmpty() ? accountNameFrom(displayName.toLower())
                                                            : m_name->text().trimmed();
    const StarterChoices choices{accountNameFrom(m_tenant->text()),
                                 {name},
                                 QDir::cleanPath(m_folder->path()),
                                 m_starters->currentIndex() == Alone ? Approver::RequesterToo
                                                                     : Approver::SomeoneElse};
    if (name.isEmpty())
        return fail(ErrorCode::Usage, Tr::tr("Give an account name."));
    if (choices.tenant.isEmpty())
        return fail(ErrorCode::Usage, Tr::tr("Give your team a name that has some Latin letters or digits."));

    return [=, home = m_home, wantsStarters = m_starters->currentIndex() != NoStarters](
               const std::stop_token& stop) -> Result<Identity> {
        if (wantsStarters)
            TRY(prepareInbox(home, choices.folder));
        const KeyStore keys = key.keysIn(home, stop);
        // An earlier press may have got as far as the policies.
        auto identity = initialiseHome(home, keys, choices.tenant, name, key.place);
        if (!identity && identity.error().code == ErrorCode::Conflict && keys.has(name))
            identity = unlockIdentity(keys, name);
        Client client = TRY(Client::openAs(home, TRY(identity), IfStopped::Start, stop));
        if (!displayName.isEmpty())
            TRY(client.ask(NamePerson{name, displayName}));
        if (wantsStarters)
            TRY(applyStarters(client, choices));
        return identity;
    };
}

} // namespace countersign::ui
