#pragma once

#include "api/People.h"
#include "widgets/WorkDialog.h"

class QComboBox;
class QLineEdit;

namespace countersign::ui {

/// Enrols, replaces or removes the key whose touch shows that a person was there.
class SecurityKeyDialog : public WorkDialog {
public:
    SecurityKeyDialog(Link& link, QWidget* parent, const PrincipalView& person);

private:
    enum class Way : std::uint8_t { PluggedIn, OlderPluggedIn, Given, Removal };

    Result<Work> work() const override;
    Way way() const;
    void showWay();

    PrincipalView m_person;
    QComboBox* m_way;
    QLineEdit* m_line;
};

} // namespace countersign::ui
