#include "window/JoinPage.h"

#include "base/Tr.h"
#include "operations/Invitations.h"
#include "widgets/WorkDialog.h"

namespace countersign::ui {

JoinPage::JoinPage(Executors executors)
    : WelcomePage(
          Tr::tr("Join a team"),
          Tr::tr(
              "Paste the invitation that your administrator gave you. Your signing key is made on this "
              "machine, and never leaves it. If the team knows your key already, paste its address instead."),
          Tr::tr("Join"))
    , m_executors(std::move(executors))
    , m_line(named(new QLineEdit, "invitation", {}))
    , m_meaning(named(new Paragraph, "meaning", Tr::tr("What this invitation is for")))
{
    m_line->setPlaceholderText(TeamAddress::kScheme + QString("…"));
    addLabelledRow(form(), Tr::tr("Invitation"), m_line);
    form()->addRow(QString(), m_meaning);
    m_key = std::make_unique<KeyFields>(form());
    setFocusProxy(m_line);
    offerInstead(Tr::tr("Go back"));
    connect(m_line, &QLineEdit::textChanged, this, &JoinPage::describe);
    connect(m_line, &QLineEdit::textChanged, this, &JoinPage::forgetProblem);
    for (const QLineEdit* field : findChildren<QLineEdit*>())
        connect(field, &QLineEdit::returnPressed, this, &JoinPage::confirm);
}

Result<TeamAddress> JoinPage::address() const
{
    const auto invitation = Invitation::parse(m_line->text());
    const auto plain = TeamAddress::parse(m_line->text());
    return plain ? plain : invitation.map([](const Invitation& whole) { return whole.address; });
}

Home JoinPage::team() const
{
    const auto named = address();
    return named ? m_executors.homeFor(*named) : m_executors.own();
}

KeyStore JoinPage::existingKeys() const
{
    return KeyStore(KeyStore(team()).defaultPerson() ? team() : m_executors.own());
}

void JoinPage::describe()
{
    const auto invitation = Invitation::parse(m_line->text());
    const auto known
        = !invitation && address() ? existingKeys().defaultPerson().value_or(QString()) : QString();
    const QString person = invitation ? invitation->person : known;
    m_meaning->display(
        person.isEmpty() ? QString() : Tr::tr("You will be %1 at %2.").arg(person, Executors::nameOf(team())),
        Tone::Muted);
    m_key->askToUnlock(known.isEmpty()
                           ? std::nullopt
                           : std::optional(existingKeys().placeOf(known).value_or(KeyPlace::Keyring)));
}

Result<WelcomePage::Work> JoinPage::work() const
{
    TRY(address());
    const KeyFields::Chosen key = TRY(m_key->chosen());
    if (const auto invitation = Invitation::parse(m_line->text()))
        return [=, executors = m_executors, home = team()](const std::stop_token& stop) {
            return joinTeam(executors, *invitation, key.keysIn(home, stop), key.place, stop);
        };
    const auto person = existingKeys().defaultPerson();
    if (!person)
        return fail(
            ErrorCode::Usage,
            Tr::tr("That is only an address, and you have no key here yet. Paste the whole invitation."));
    return [=, executors = m_executors, home = team()](const std::stop_token& stop) {
        return returnToTeam(executors, home, *person, key.keysIn(home, stop), stop);
    };
}

} // namespace countersign::ui
