#pragma once

#include "policies/FieldEditor.h"
#include "widgets/PathField.h"

#include <QLineEdit>

namespace countersign::ui {

/// A kind of destination, and then a path to browse for or an address to paste.
class DestinationEditor : public FieldEditor {
public:
    DestinationEditor(const Field& field, const QString& name);

    QJsonValue value() const override;
    QString complaint() const override;

private:
    DestinationKind kind() const { return static_cast<DestinationKind>(m_kind->currentIndex()); }
    /// Null for a kind that has an address.
    PathField* pathField() const;
    void fill(const QJsonValue& shown) override;
    void showKind();

    QComboBox* m_kind;
    PathField* m_folder;
    PathField* m_file;
    QLineEdit* m_address;
};

} // namespace countersign::ui
