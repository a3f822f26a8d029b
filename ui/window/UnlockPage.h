#pragma once

#include "window/WelcomePage.h"

class QComboBox;
class QLineEdit;

namespace countersign::ui {

/// Gets a person's key from where it rests. It asks nothing unless a passphrase is needed or that fails.
class UnlockPage : public WelcomePage {
public:
    UnlockPage(Home home, const QString& person);

private:
    Result<Work> work() const override;
    bool needsPassphrase() const;

    Home m_home;
    QComboBox* m_person;
    QLineEdit* m_passphrase;
};

} // namespace countersign::ui
