#pragma once

#include "widgets/PathField.h"
#include "widgets/WorkDialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QTreeWidget>

namespace countersign::ui {

/// Begins a new policy from a starter. Its answer has the `text`, which nothing has applied.
class StarterDialog : public WorkDialog {
    Q_OBJECT
public:
    StarterDialog(Link& link, QWidget* parent);

signals:
    void begun(const QString& text) const;

private:
    Result<Work> work() const override;
    bool canBeCalledOff() const override { return true; }
    QString chosenStarter() const;

    QTreeWidget* m_starter;
    QLineEdit* m_name;
    QComboBox* m_tenant;
    PathField* m_folder;
    QCheckBox* m_alone;
};

} // namespace countersign::ui
