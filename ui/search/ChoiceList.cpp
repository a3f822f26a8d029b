#include "search/ChoiceList.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "theme/ButtonLook.h"
#include "theme/Painting.h"
#include "widgets/Paragraph.h"

#include <QMouseEvent>
#include <QPainter>
#include <QStyledItemDelegate>

#include <ranges>

namespace countersign::ui {
namespace {

class ChoiceDelegate : public QStyledItemDelegate {
public:
    explicit ChoiceDelegate(ChoiceList* list)
        : QStyledItemDelegate(list)
        , m_list(list)
    {
    }

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex& index) const override
    {
        return {0, dp(m_list->choiceAt(index.row()) ? 36 : 28)};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QRect box = option.rect.adjusted(dp(6), 0, -dp(6), 0);
        QRect room = box.adjusted(dp(10), 0, -dp(10), 0);
        const Choice* choice = m_list->choiceAt(index.row());
        if (!choice) {
            paintText(painter, room.adjusted(0, dp(6), 0, 0), index.data().toString(), TextStyle::Section,
                      colours().dim);
            return;
        }
        if (index.row() == m_list->currentRow())
            paintBox(painter, box, kControlRadius, colours().selection);
        choice->icon.paint(painter, QRect(room.left(), room.center().y() - dp(7), dp(16), dp(16)));
        room.setLeft(room.left() + dp(26));
        paintEnd(painter, room, *choice);

        const QString title = visible(choice->title);
        const int widest = choice->detail.isEmpty() ? room.width() : room.width() * 3 / 4;
        const int width
            = std::min(QFontMetrics(fontOf(TextStyle::Body)).horizontalAdvance(title) + dp(2), widest);
        paintText(painter, {room.topLeft(), QSize(width, room.height())}, title, TextStyle::Body,
                  choice->canBeChosen() && !choice->moreOf ? colours().text : colours().dim);
        paintText(painter, room.adjusted(width + dp(8), 0, 0, 0), visible(choice->detail), TextStyle::Small,
                  colours().dim);
    }

private:
    /// Its keys, or its age and state. It takes their width from the room.
    static void paintEnd(QPainter* painter, QRect& room, const Choice& choice)
    {
        const auto take = [&](int width, int gap) {
            const QRect taken(room.right() - width + 1, room.top(), width, room.height());
            room.setRight(taken.left() - gap);
            return taken;
        };
        const QStringList keys = describeKeys(choice.keys).split(' ', Qt::SkipEmptyParts);
        for (const QString& key : keys | std::views::reverse) {
            const int width = QFontMetrics(fontOf(TextStyle::Small)).horizontalAdvance(key) + dp(10);
            const QRect cap = take(std::max(width, dp(20)), dp(4)).adjusted(0, dp(8), 0, -dp(8));
            paintBox(painter, cap, dp(4), colours().page, colours().line);
            paintText(painter, cap, key, TextStyle::Small, colours().dim, Qt::AlignHCenter);
        }
        if (!choice.age.isEmpty())
            paintText(painter, take(dp(72), dp(4)), choice.age, TextStyle::Small, colours().dim,
                      Qt::AlignRight);
        if (const QString state = marked(choice.state.tone, choice.state.words);
            !choice.state.words.isEmpty())
            paintChip(painter, take(sizeOfChip(state).width(), dp(12)), state, choice.state.tone);
    }

    ChoiceList* m_list;
};

} // namespace

ChoiceList::ChoiceList()
{
    named(this, "choices", Tr::tr("What was found"));
    setProperty("isVerbatim", true);
    setItemDelegate(new ChoiceDelegate(this));
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    setMouseTracking(true);
}

/// A pointer that only rests where a line has come must not take Enter from the best match.
void ChoiceList::mouseMoveEvent(QMouseEvent* event)
{
    const QPoint at = event->globalPosition().toPoint();
    const QModelIndex line = indexAt(event->pos());
    if (std::exchange(m_pointer, at) != at && line.flags().testFlag(Qt::ItemIsEnabled))
        setCurrentIndex(line);
}

void ChoiceList::showEvent(QShowEvent* event)
{
    m_pointer = QCursor::pos();
    QListWidget::showEvent(event);
}

void ChoiceList::display(const Choices& choices, bool keepsCurrent)
{
    const Choice* current = keepsCurrent ? choiceAt(currentRow()) : nullptr;
    const Choice kept = current ? *current : Choice();
    clear();
    m_rows.clear();
    for (const Choice& choice : choices) {
        if (m_rows.empty() || m_rows.back()->group != choice.group) {
            m_rows.emplace_back();
            (new QListWidgetItem(choice.group, this))->setFlags(Qt::NoItemFlags);
        }
        m_rows.emplace_back(choice);
        auto* line = new QListWidgetItem(visible(choice.title), this);
        line->setData(
            Qt::AccessibleTextRole,
            visible(
                QStringList{choice.title, choice.detail, choice.state.words, describeKeys(choice.keys)}.join(
                    ' ')));
        if (!choice.canBeChosen())
            line->setFlags(Qt::NoItemFlags);
        else if (!currentItem()
                 || std::tie(choice.group, choice.title, choice.story)
                        == std::tie(kept.group, kept.title, kept.story))
            setCurrentItem(line);
    }
    if (!keepsCurrent)
        scrollToTop();
}

const Choice* ChoiceList::choiceAt(int row) const
{
    return row >= 0 && row < std::ssize(m_rows) && m_rows[row] ? &*m_rows[row] : nullptr;
}

void ChoiceList::step(int lines)
{
    QList<int> rows;
    for (int row = 0; row < count(); ++row) {
        if (item(row)->flags().testFlag(Qt::ItemIsEnabled))
            rows << row;
    }
    if (rows.isEmpty())
        return;
    const qsizetype wanted = rows.indexOf(currentRow()) + lines;
    const qsizetype at = std::abs(lines) == 1 ? (wanted + rows.size()) % rows.size()
                                              : std::clamp<qsizetype>(wanted, 0, rows.size() - 1);
    if (at == 0)
        scrollToTop();
    setCurrentRow(rows[at]);
}

int ChoiceList::heightOfAll() const
{
    int height = 0;
    for (int row = 0; row < count(); ++row)
        height += sizeHintForRow(row);
    return height;
}

} // namespace countersign::ui
