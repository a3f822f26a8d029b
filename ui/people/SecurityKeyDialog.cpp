#include "people/SecurityKeyDialog.h"

#include "base/Tr.h"
#include "operations/SecurityKeys.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

namespace countersign::ui {
namespace {

Result<Done> enrolPluggedIn(Client& client, const QString& name, SecurityKeyKind kind, const QString& news)
{
    const SecurityKey key = TRY(makeSecurityKey(client.home(), kind, client.stopToken()));
    const Result<PrincipalView> enrolled = setSecurityKey(client, name, key);
    if (!enrolled)
        return fail(enrolled.error().code,
                    Tr::tr("%1\nAnother administrator can enrol this key from its line:\n%2")
                        .arg(enrolled.error().message, key.text()));
    return Done{news};
}

} // namespace

SecurityKeyDialog::SecurityKeyDialog(Link& link, QWidget* parent, const PrincipalView& person)
    : WorkDialog(link, parent, Tr::tr("The security key of %1").arg(link.fullName(person.name)), {})
    , m_person(person)
    , m_way(named(new QComboBox, "way", {}))
    , m_line(named(new QLineEdit, "publicLine", {}))
{
    const bool isOwn = person.name == link.person();
    const auto offer
        = [this](Way each, const QString& words) { m_way->addItem(words, static_cast<int>(each)); };
    offer(Way::PluggedIn, Tr::tr("The one that is plugged in here"));
    offer(Way::OlderPluggedIn, Tr::tr("The same, if it is an older one (ECDSA)"));
    if (!isOwn) {
        offer(Way::Given, Tr::tr("One whose line they gave me"));
        m_way->setCurrentIndex(m_way->count() - 1);
    }
    if (person.securityKey)
        offer(Way::Removal, Tr::tr("None: remove it"));
    m_line->setPlaceholderText(Tr::tr("It begins with sk-"));

    QStringList words{Tr::tr("A policy can ask for a touch of this FIDO2 key with each approval, to show "
                             "that a person was there.")};
    if (person.securityKey)
        words << (isOwn ? Tr::tr("You have one. To replace or remove it, you must touch that one too. If it "
                                 "is lost, ask another administrator.")
                        : Tr::tr("They have one, which stops working when you replace or remove it."));
    addRow(named(new Paragraph(words.join(' ')), "consequence", Tr::tr("What this does")));
    addRow(Tr::tr("Key"), m_way);
    addRow(Tr::tr("Its line"), m_line);
    connect(m_way, &QComboBox::currentIndexChanged, this, &SecurityKeyDialog::showWay);
    showWay();
}

SecurityKeyDialog::Way SecurityKeyDialog::way() const
{
    return static_cast<Way>(m_way->currentData().toInt());
}

void SecurityKeyDialog::showWay()
{
    form()->setRowVisible(m_line, way() == Way::Given);
    setConfirmText(way() == Way::Removal  ? Tr::tr("Sign and remove")
                   : m_person.securityKey ? Tr::tr("Sign and replace")
                                          : Tr::tr("Sign and enrol"));
    refit();
}

Result<WorkDialog::Work> SecurityKeyDialog::work() const
{
    const QString name = m_person.name;
    const QString news = (way() == Way::Removal ? Tr::tr("%1 no longer has a security key.")
                                                : Tr::tr("%1 has a new security key."))
                             .arg(link().displayName(name));
    if (way() == Way::PluggedIn || way() == Way::OlderPluggedIn) {
        const SecurityKeyKind kind
            = way() == Way::PluggedIn ? SecurityKeyKind::Ed25519 : SecurityKeyKind::Ecdsa;
        return [=](Client& client) { return enrolPluggedIn(client, name, kind, news); };
    }
    std::optional<SecurityKey> key;
    if (way() == Way::Given)
        key = TRY(SecurityKey::parse(m_line->text().trimmed()));
    return [=](Client& client) { return doneIf(setSecurityKey(client, name, key), news); };
}

} // namespace countersign::ui
