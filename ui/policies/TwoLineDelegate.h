#pragma once

#include <QStyledItemDelegate>

class QTreeView;

namespace countersign::ui {

/// Draws a row whole: its first column as a title, the second dimly under that, and any third as a chip.
class TwoLineDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    static void install(QTreeView* view);

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
};

} // namespace countersign::ui
