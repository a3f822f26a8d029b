#pragma once

#include "preview/RowModel.h"

#include <QKeyEvent>
#include <QTableView>

namespace countersign::ui {

/// Shows a RowModel, and does nothing that would touch every row.
class RowGrid : public QTableView {
    Q_OBJECT

public:
    RowGrid(RowModel* model, Preferences& preferences);

    /// Up, then down, then as the file has them. A difference begins with the largest.
    void sortByNext(int column);
    void copySelection();
    void keyboardSearch(const QString&) override {}

signals:
    void told(const QString& words);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void fitColumns();
    void showOrder();
    /// Tables with the same headings share their widths.
    QString widthsKey() const;

    RowModel* m_model;
    Preferences& m_preferences;
    QString m_fitted;
    bool m_isFitting = false;
};

} // namespace countersign::ui
