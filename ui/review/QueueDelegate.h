#pragma once

#include <QJsonObject>
#include <QPainter>
#include <QStyledItemDelegate>

namespace countersign::ui {

/// Three lines, as in a mail client: the name and age, where it came from and its expiry, and how it stands.
class QueueDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
};

/// The same on one line, for a screen reader and a tooltip.
QString queueEntryText(const QJsonObject& artifact);

} // namespace countersign::ui
