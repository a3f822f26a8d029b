#include "window/UnlockPage.h"

#include "base/Tr.h"
#include "client/Executors.h"
#include "operations/Administration.h"
#include "widgets/WorkDialog.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

namespace countersign::ui {

UnlockPage::UnlockPage(Home home, const QString& person)
    : WelcomePage(Tr::tr("Unlock your key"),
                  Tr::tr("Your key signs your decisions. It stays on this machine."), Tr::tr("Unlock"))
    , m_home(std::move(home))
    , m_person(named(new QComboBox, "person", {}))
    , m_passphrase(named(new QLineEdit, "passphrase", {}))
{
    QStringList people = KeyStore(m_home).people();
    if (!people.contains(person))
        people.append(person); // So that the error names them.
    m_person->addItems(people);
    m_person->setCurrentText(person);
    m_passphrase->setEchoMode(QLineEdit::Password);
    if (m_home.remote())
        addLabelledRow(form(), Tr::tr("Team"),
                       named(new Paragraph(Executors::nameOf(m_home)), "executor", {}));
    addLabelledRow(form(), Tr::tr("Account"), m_person);
    addLabelledRow(form(), Tr::tr("Passphrase"), m_passphrase);
    setFocusProxy(m_passphrase);

    const auto showPassphrase = [this] { form()->setRowVisible(m_passphrase, needsPassphrase()); };
    connect(m_person, &QComboBox::currentIndexChanged, this, showPassphrase);
    connect(m_passphrase, &QLineEdit::returnPressed, this, &UnlockPage::confirm);
    showPassphrase();
    if (!needsPassphrase())
        QMetaObject::invokeMethod(this, &UnlockPage::confirm, Qt::QueuedConnection);
}

bool UnlockPage::needsPassphrase() const
{
    return !KeyStore::hasPassphraseFile()
           && KeyStore(m_home).placeOf(m_person->currentText()) == KeyPlace::PassphraseFile;
}

Result<WelcomePage::Work> UnlockPage::work() const
{
    return [home = m_home, person = m_person->currentText(),
            passphrase = m_passphrase->text()](const std::stop_token& stop) {
        return unlockIdentity(
            KeyStore(home, [=](const QString&, KeyStore::Purpose) { return passphrase; }, stop), person);
    };
}

} // namespace countersign::ui
