#pragma once

#include <QPainter>
#include <QStyledItemDelegate>

namespace countersign::ui {

/// An entry of a list that leads somewhere, drawn as those of the sidebar are: its name and a badge.
class PlaceDelegate : public QStyledItemDelegate {
public:
    static constexpr int kBadgeRole = Qt::UserRole;

    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
};

} // namespace countersign::ui
