#pragma once

#include "window/WelcomePage.h"

class QComboBox;
class QLineEdit;

namespace countersign::ui {

class PathField;

/// The first run: a tenant, a person, a place for their key, and policies to begin with.
class SetupPage : public WelcomePage {
public:
    explicit SetupPage(Home home);

private:
    Result<Work> work() const override;
    bool needsPassphrase() const;
    void showRelevantRows();

    Home m_home;
    QLineEdit* m_name;
    QLineEdit* m_tenant;
    QComboBox* m_keyPlace;
    QLineEdit* m_passphrase;
    QLineEdit* m_passphraseAgain;
    QComboBox* m_starters;
    PathField* m_folder;
};

} // namespace countersign::ui
