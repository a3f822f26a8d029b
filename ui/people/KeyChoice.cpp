#include "people/KeyChoice.h"

#include "base/Tr.h"
#include "operations/Administration.h"

#include <QFormLayout>

namespace countersign::ui {

namespace {

enum KeySource : std::uint8_t { InKeyring, InFile, Given };

} // namespace

KeyChoice::KeyChoice(RequestDialog* dialog, Home home)
    : m_home(std::move(home))
    , m_source(named(new QComboBox, "keySource", {}))
    , m_file(new PathField(PathField::Kind::File, "publicKey", Tr::tr("their public key"),
                           Tr::tr("An Ed25519 key, in PEM")))
    , m_passphrase(named(new QLineEdit, "passphrase", {}))
    , m_again(named(new QLineEdit, "passphraseAgain", {}))
{
    m_source->addItems({Tr::tr("Make one here, in the desktop's keyring"),
                        Tr::tr("Make one here, in a file under a passphrase"),
                        Tr::tr("They have their own")});
    m_source->setCurrentIndex(KeyStore::usualPlace() == KeyPlace::Keyring ? InKeyring : InFile);
    m_passphrase->setEchoMode(QLineEdit::Password);
    m_again->setEchoMode(QLineEdit::Password);
    dialog->addRow(Tr::tr("Key"), m_source);
    dialog->addRow(Tr::tr("Public key"), m_file);
    dialog->addRow(Tr::tr("Passphrase"), m_passphrase);
    dialog->addRow(Tr::tr("Passphrase again"), m_again);
    const auto showRelevantRows = [dialog, rows = *this] {
        dialog->form()->setRowVisible(rows.m_file, rows.m_source->currentIndex() == Given);
        dialog->form()->setRowVisible(rows.m_passphrase, rows.needsPassphrase());
        dialog->form()->setRowVisible(rows.m_again, rows.needsPassphrase());
        dialog->refit();
    };
    QObject::connect(m_source, &QComboBox::currentIndexChanged, dialog, showRelevantRows);
    showRelevantRows();
}

bool KeyChoice::needsPassphrase() const
{
    return m_source->currentIndex() == InFile && !KeyStore::hasPassphraseFile();
}

Result<KeyChoice::Chosen> KeyChoice::chosen() const
{
    if (needsPassphrase() && m_passphrase->text() != m_again->text())
        return fail(ErrorCode::Usage, Tr::tr("The two passphrases differ."));
    Chosen choice{{},
                  KeyStore(m_home, [passphrase = m_passphrase->text()](
                                       const QString&, KeyStore::Purpose) { return passphrase; }),
                  m_source->currentIndex() == InFile ? KeyPlace::PassphraseFile : KeyPlace::Keyring};
    if (m_source->currentIndex() == Given && m_file->path().isEmpty())
        return fail(ErrorCode::Usage, Tr::tr("Choose the file that has their public key."));
    if (m_source->currentIndex() == Given)
        choice.given = TRY(readPublicKeyFile(m_file->path()));
    return choice;
}

} // namespace countersign::ui
