#pragma once

#include "connection/Preferences.h"
#include "preview/RowModel.h"

#include <QTableView>

namespace countersign::ui {

/// Shows a RowModel, and does nothing that would touch every row.
class RowGrid : public QTableView {
    Q_OBJECT

public:
    RowGrid(RowModel* model, Preferences& preferences);

    RowModel* rows() const { return m_model; }
    /// Up, then down, then as the rows first came. A difference begins with the largest.
    void sortByNext(int column);
    void copySelection();
    /// Makes it current, and the only one selected.
    void goToRow(int row);
    /// Lists these in the context menu, above what it has.
    void offer(const QList<QAction*>& commands);
    void keyboardSearch(const QString&) override {}

signals:
    void told(const QString& words);

protected:
    /// Wide enough for its heading and its first rows, within reason.
    int fittingWidthOf(int column) const;
    virtual void fitColumns();
    virtual void showOrder();

    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    /// Tables with the same headings share their widths.
    QString widthsKey() const;

    RowModel* m_model;
    Preferences& m_preferences;
    QMenu* m_menu;
    QList<QAction*> m_offered;
    QString m_fitted;
    bool m_isFitting = false;
};

} // namespace countersign::ui
