#include "policies/TwoLineDelegate.h"

#include "models/ListModel.h"
#include "theme/Painting.h"

#include <QPainter>
#include <QTreeView>

namespace countersign::ui {

void TwoLineDelegate::install(QTreeView* view)
{
    view->setItemDelegate(new TwoLineDelegate(view));
    view->setHeaderHidden(true);
    view->setRootIsDecorated(false);
    view->setFrameShape(QFrame::NoFrame);
    view->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    for (int column = 1; column < view->model()->columnCount(); ++column)
        view->hideColumn(column);
}

QSize TwoLineDelegate::sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const
{
    return {0, dp(52)};
}

void TwoLineDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                            const QModelIndex& index) const
{
    painter->fillRect(option.rect, colours().page);
    const QRect box = option.rect.adjusted(dp(8), 1, -dp(8), -1);
    if (option.state.testFlag(QStyle::State_Selected))
        paintBox(painter, box, kControlRadius, colours().selection);

    QRect title(box.left() + dp(12), box.top() + dp(6), box.width() - dp(24), dp(20));
    paintText(painter, title.translated(0, dp(19)), index.siblingAtColumn(1).data().toString(),
              TextStyle::Small, colours().dim);
    const QModelIndex chip = index.siblingAtColumn(2);
    if (const QString words = chip.data().toString(); !words.isEmpty()) {
        const int width = sizeOfChip(words).width();
        paintChip(painter, title.adjusted(title.width() - width, 0, 0, 0), words,
                  static_cast<Tone>(chip.data(ListModel::kChipRole).toInt()));
        title.setWidth(title.width() - width - dp(8));
    }
    paintText(painter, title, index.data().toString(), TextStyle::Strong, colours().text);
}

} // namespace countersign::ui
