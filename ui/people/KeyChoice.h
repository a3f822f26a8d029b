#pragma once

#include "keyring/KeyStore.h"
#include "widgets/PathField.h"
#include "widgets/RequestDialog.h"

#include <QComboBox>
#include <QLineEdit>

namespace countersign::ui {

/// The rows of a dialog that say where a person's key comes from.
class KeyChoice {
public:
    struct Chosen {
        std::optional<PublicKey> given; ///< With none, one is made here.
        KeyStore keys;
        KeyPlace place = KeyPlace::Keyring;
    };

    /// The rows belong to the dialog.
    KeyChoice(RequestDialog* dialog, Home home);

    Result<Chosen> chosen() const;

private:
    bool needsPassphrase() const;

    Home m_home;
    QComboBox* m_source;
    PathField* m_file;
    QLineEdit* m_passphrase;
    QLineEdit* m_again;
};

} // namespace countersign::ui
