#include "widgets/EntryDelegate.h"

#include "base/Text.h"
#include "theme/Painting.h"
#include "theme/Wording.h"

#include <QTreeView>

namespace countersign::ui {

QString ListEntry::spoken() const
{
    QStringList parts{title, chip, detail};
    parts.removeAll(QString());
    return parts.join(", ");
}

EntryDelegate::EntryDelegate(QTreeView* list, std::function<ListEntry(int row)> entryAt)
    : QStyledItemDelegate(list)
    , m_entryAt(std::move(entryAt))
{
    list->setHeaderHidden(true);
    list->setAllColumnsShowFocus(false);
    list->setRootIsDecorated(false);
    list->setFrameShape(QFrame::NoFrame);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    for (int column = 1; column < list->model()->columnCount(); ++column)
        list->hideColumn(column);
    list->setItemDelegate(this);
    list->viewport()->setAttribute(Qt::WA_Hover);
}

QSize EntryDelegate::sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const
{
    return {0, dp(58)};
}

void EntryDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                          const QModelIndex& index) const
{
    const ListEntry entry = m_entryAt(index.row());
    const QRect box = option.rect.adjusted(dp(12), dp(1), -dp(12), -dp(1));
    if (option.state & (QStyle::State_Selected | QStyle::State_MouseOver))
        paintBox(painter, box, kControlRadius,
                 option.state & QStyle::State_Selected ? colours().selection : colours().hover);
    if (option.state.testFlags(QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange))
        paintFocusRing(painter, box);

    QRect line(box.left() + dp(8), box.top() + dp(7), box.width() - dp(16), dp(20));
    paintText(painter, line, inReadingOrder(visible(entry.title)), TextStyle::Strong, colours().text);
    line.translate(0, dp(21));
    if (!entry.chip.isEmpty()) {
        const QString chip = marked(entry.tone, entry.chip);
        const int width = sizeOfChip(chip).width();
        paintChip(painter, line.adjusted(line.width() - width, 0, 0, 0), chip, entry.tone);
        line.setWidth(line.width() - width - dp(8));
    }
    paintText(painter, line, inReadingOrder(visible(entry.detail)), TextStyle::Small, colours().dim);
}

} // namespace countersign::ui
