#include "preview/RowDelegate.h"

#include "theme/Painting.h"

#include <QHeaderView>
#include <QPainter>
#include <QTableView>

namespace countersign::ui {

namespace {

constexpr int kRowHeight = 32;
constexpr int kValuePadding = 8;

/// Indents its first heading as the values under it are.
class RowHeadings : public QHeaderView {
public:
    explicit RowHeadings(QTableView* view)
        : QHeaderView(Qt::Horizontal, view)
        , m_view(view)
    {
        setSectionsClickable(true);
    }

protected:
    void paintSection(QPainter* painter, const QRect& rect, int section) const override
    {
        painter->fillRect(rect, colours().page);
        painter->fillRect(rect.left(), rect.bottom(), rect.width(), 1, colours().line);
        const auto heading = [&](int role) { return model()->headerData(section, Qt::Horizontal, role); };
        const bool isOrdered = isSortIndicatorShown() && sortIndicatorSection() == section;
        const QString arrow = !isOrdered ? "" : sortIndicatorOrder() == Qt::DescendingOrder ? " ↓" : " ↑";
        const int padding = dp(kValuePadding);
        paintText(painter, rect.adjusted(padding + RowDelegate::indentOf(m_view, section), 0, -padding, -1),
                  heading(Qt::DisplayRole).toString() + arrow, TextStyle::SmallMedium, colours().dim,
                  (heading(Qt::TextAlignmentRole).toInt() & Qt::AlignRight) != 0 ? Qt::AlignRight
                                                                                 : Qt::AlignLeft);
    }

private:
    QTableView* m_view;
};

void paintValue(QPainter* painter, const QRect& room, const QString& text, const ValueLook& look)
{
    using enum ValueLook::Form;
    if (look.form == Figures) {
        painter->setFont(fontOf(look.style));
        painter->setPen(colourOf(look.tone));
        paintFigures(painter, room, text);
    } else if (look.form == Chip) {
        paintChip(painter, room, text, look.tone);
        const QRect rest = room.adjusted(sizeOfChip(text).width() + dp(kValuePadding), 0, 0, 0);
        if (rest.width() > dp(24))
            paintText(painter, rest, look.aside, TextStyle::Small, colours().dim);
    } else {
        if (look.form == Marked && !text.isEmpty()) {
            const int width
                = std::min(QFontMetrics(fontOf(look.style)).horizontalAdvance(text), room.width());
            paintBox(painter, {room.left() - dp(4), room.center().y() - dp(10), width + dp(8), dp(21)}, dp(4),
                     washOf(Tone::Warning), colours().doubtful);
        }
        paintText(painter, room, text, look.style, colourOf(look.tone));
    }
}

} // namespace

RowDelegate::RowDelegate(QTableView* view)
    : QStyledItemDelegate(view)
    , m_view(view)
{
}

void RowDelegate::dress(QTableView* view)
{
    view->setItemDelegate(new RowDelegate(view));
    view->setHorizontalHeader(new RowHeadings(view));
    view->setProperty("isVerbatim", true);
    view->setFrameShape(QFrame::NoFrame);
    view->setShowGrid(false);
    view->setWordWrap(false);
    view->setTabKeyNavigation(false);
    view->setCornerButtonEnabled(false);
    view->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    view->verticalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    view->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    view->verticalHeader()->setDefaultSectionSize(dp(kRowHeight));
}

int RowDelegate::indentOf(const QTableView* view, int column)
{
    return column == 0 && view->verticalHeader()->isHidden() ? dp(12) : 0;
}

int RowDelegate::widthOf(const QModelIndex& index)
{
    const QString text = index.data().toString().left(120);
    const auto look = index.data(ValueLook::kRole).value<ValueLook>();
    const QFontMetrics metrics(fontOf(look.style));
    const int width = look.form == ValueLook::Form::Chip ? sizeOfChip(text).width()
                      : look.form == ValueLook::Form::Figures
                          ? metrics.horizontalAdvance(QString(text).replace('1', '0')) + dp(4)
                          : metrics.horizontalAdvance(text) + 1;
    return width + 2 * dp(kValuePadding);
}

void RowDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const QRect rect = option.rect;
    const bool isSelected = option.state.testFlag(QStyle::State_Selected);
    const bool isOnCurrentRow = m_view->currentIndex().row() == index.row();
    const bool picksValues = m_view->selectionBehavior() == QAbstractItemView::SelectItems;
    const QVariant wash = index.data(Qt::BackgroundRole);
    painter->save();
    if (wash.isValid())
        painter->fillRect(rect, blend(wash.value<QColor>(), colours().selection, isSelected ? 0.4F : 0));
    else if (isSelected)
        painter->fillRect(rect, colours().selection);
    else if (isOnCurrentRow && m_view->selectionMode() != QAbstractItemView::NoSelection)
        painter->fillRect(rect, colours().side);
    painter->fillRect(rect.left(), rect.bottom(), rect.width(), 1, colours().line);
    if (m_view->selectionMode() != QAbstractItemView::NoSelection) {
        if (picksValues && m_view->currentIndex() == index)
            paintBox(painter, rect.adjusted(0, 0, 0, -1), dp(3), {},
                     m_view->hasFocus() ? colours().link : colours().outline);
        else if (!picksValues && isOnCurrentRow && index.column() == 0 && m_view->hasFocus())
            painter->fillRect(rect.left(), rect.top(), dp(3), rect.height() - 1, colours().link);
    }

    const QString text = index.data().toString();
    const auto look = index.data(ValueLook::kRole).value<ValueLook>();
    const QRect room
        = rect.adjusted(dp(kValuePadding) + indentOf(m_view, index.column()), 0, -dp(kValuePadding), -1);
    if (!text.isEmpty())
        paintValue(painter, room, text, look);
    else if (isOnCurrentRow)
        paintText(painter, room, look.hint, TextStyle::Small, colours().dim);
    painter->restore();
}

QSize RowDelegate::sizeHint(const QStyleOptionViewItem&, const QModelIndex& index) const
{
    return {widthOf(index) + indentOf(m_view, index.column()), dp(kRowHeight)};
}

} // namespace countersign::ui
