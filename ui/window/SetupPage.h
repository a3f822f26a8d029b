#pragma once

#include "window/KeyFields.h"
#include "window/WelcomePage.h"

namespace countersign::ui {

class PathField;

/// The first run: a tenant, a person, a place for their key, and policies to begin with.
class SetupPage : public WelcomePage {
public:
    explicit SetupPage(Home home);

private:
    static QString accountNameFrom(const QString& words);
    Result<Work> work() const override;
    void explainStarters();

    Home m_home;
    QLineEdit* m_displayName;
    QLineEdit* m_name;
    QLineEdit* m_tenant;
    std::unique_ptr<KeyFields> m_key;
    QComboBox* m_starters;
    Paragraph* m_meaning;
    PathField* m_folder;
};

} // namespace countersign::ui
