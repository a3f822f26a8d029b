#pragma once

#include "policies/FieldEditor.h"
#include "widgets/Paragraph.h"

#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

namespace countersign::ui {

/// Rules for the web, in words, and a field that makes another of a pasted address.
class AddressesEditor : public FieldEditor {
public:
    AddressesEditor(const Field& field, const QString& name);

    QJsonValue value() const override;

private:
    void fill(const QJsonValue& shown) override;
    void showRules();
    void offerRules();
    void allow();
    void removeCurrent();

    QStringList m_rules;
    QListWidget* m_list;
    QPushButton* m_remove;
    QLineEdit* m_address = new QLineEdit;
    QComboBox* m_reach;
    QPushButton* m_allow;
    QWidget* m_offer;
    Paragraph* m_note;
};

} // namespace countersign::ui
