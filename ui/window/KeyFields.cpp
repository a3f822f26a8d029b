#include "window/KeyFields.h"

#include "base/Tr.h"
#include "widgets/WorkDialog.h"

namespace countersign::ui {

KeyStore KeyFields::Chosen::keysIn(const Home& home, const std::stop_token& stop) const
{
    return KeyStore(home, [typed = passphrase](const QString&, KeyStore::Purpose) { return typed; }, stop);
}

KeyFields::KeyFields(QFormLayout* form)
    : m_form(form)
    , m_place(named(new QComboBox, "keyPlace", {}))
    , m_passphrase(named(new QLineEdit, "passphrase", {}))
    , m_again(named(new QLineEdit, "passphraseAgain", {}))
{
    m_place->addItems({Tr::tr("In the desktop's keyring"), Tr::tr("In a file, under a passphrase")});
    m_place->setCurrentIndex(static_cast<int>(KeyStore::usualPlace()));
    m_passphrase->setEchoMode(QLineEdit::Password);
    m_again->setEchoMode(QLineEdit::Password);
    addLabelledRow(form, Tr::tr("Keep your key"), m_place);
    addLabelledRow(form, Tr::tr("Passphrase"), m_passphrase);
    addLabelledRow(form, Tr::tr("Passphrase again"), m_again);
    QObject::connect(m_place, &QComboBox::currentIndexChanged, form, [this] { showRelevantRows(); });
    showRelevantRows();
}

void KeyFields::askToUnlock(std::optional<KeyPlace> existing)
{
    m_existing = existing;
    showRelevantRows();
}

Result<KeyFields::Chosen> KeyFields::chosen() const
{
    if (needsPassphrase() && !m_existing && m_passphrase->text() != m_again->text())
        return fail(ErrorCode::Usage, Tr::tr("The two passphrases differ."));
    return Chosen{static_cast<KeyPlace>(m_place->currentIndex()), m_passphrase->text()};
}

bool KeyFields::needsPassphrase() const
{
    return m_existing.value_or(static_cast<KeyPlace>(m_place->currentIndex())) == KeyPlace::PassphraseFile
           && !KeyStore::hasPassphraseFile();
}

void KeyFields::showRelevantRows() const
{
    m_form->setRowVisible(m_place, !m_existing);
    m_form->setRowVisible(m_passphrase, needsPassphrase());
    m_form->setRowVisible(m_again, needsPassphrase() && !m_existing);
}

} // namespace countersign::ui
