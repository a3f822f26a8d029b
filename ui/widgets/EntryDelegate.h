#pragma once

#include "theme/Theme.h"

#include <QStyledItemDelegate>

class QTreeView;

namespace countersign::ui {

/// A record as a narrow list shows it. Its words may be untrusted.
struct ListEntry {
    QString title;
    QString detail;
    QString chip; ///< At the end of the detail's line, if there is one.
    Tone tone = Tone::Muted;

    /// For a screen reader, and for copying.
    QString spoken() const;
};

/// Draws each row of a list as a title over a dim line.
class EntryDelegate : public QStyledItemDelegate {
public:
    /// Takes over the drawing of that list.
    EntryDelegate(QTreeView* list, std::function<ListEntry(int row)> entryAt);

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;

private:
    std::function<ListEntry(int row)> m_entryAt;
};

} // namespace countersign::ui
