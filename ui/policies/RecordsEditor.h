#pragma once

#include "policies/FieldEditor.h"

#include <QTableWidget>

namespace countersign::ui {

/// A grid with a row for each record, and a blank one in which to add the next. An edit changes only its own
/// cell, so whatever else a record holds stays as it was written.
class RecordsEditor : public FieldEditor {
public:
    RecordsEditor(const Field& field, const QString& name);

    QJsonValue value() const override;

private:
    bool isMap() const { return field().kind == Field::Kind::Map; }
    /// A map's key, and a value that is not a table, are kept under keys that no policy has.
    QString keyOf(int column) const;
    void fill(const QJsonValue& shown) override;
    void addRow(const QJsonObject& record);
    void take(const QTableWidgetItem* item);
    void removeCurrent();

    QTableWidget* m_grid = new QTableWidget;
    std::vector<QJsonObject> m_records;
    bool m_isFilling = false;
};

} // namespace countersign::ui
