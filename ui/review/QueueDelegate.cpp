#include "review/QueueDelegate.h"

#include "base/Text.h"
#include "base/Time.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "theme/Icons.h"
#include "theme/Painting.h"
#include "wording/PlainWords.h"

#include <QPainter>

namespace countersign::ui {
namespace {

constexpr int kQueueHeading = 30;
constexpr int kQueueEntry = 68;
constexpr int kQueueFile = 22;
constexpr int kQueueEntryEnd = 6;
constexpr int kQueueGap = 4;
constexpr Duration kExpiresSoon = 48h;

QString describeEntry(const QueueFiles& files)
{
    const ArtifactView& first = *files.front();
    if (files.size() > 1)
        return counted(std::ssize(files), "file");
    if (first.report)
        return Tr::tr("Change set");
    if (first.original)
        return Tr::tr("Copy of %1").arg(first.name);
    const QString name = titleOf(first) == first.name ? plainName(first.policy) : first.name;
    return first.supersedes ? Tr::tr("New version of %1").arg(first.name) : name;
}

} // namespace

QueueDelegate::QueueDelegate(RecordList<ListQueue>* view, QueueKind kind, const SeenFiles* seen)
    : QStyledItemDelegate(view)
    , m_view(view)
    , m_queue(*view->records())
    , m_kind(kind)
    , m_seen(seen)
{
}

QueueDelegate::Parts QueueDelegate::partsOf(int row) const
{
    const ArtifactView& file = m_queue.at(row);
    return {row == 0 || sectionOf(m_queue.at(row - 1), m_kind) != sectionOf(file, m_kind),
            row == 0 || !isSameEntry(m_queue.at(row - 1), file),
            row + 1 == m_queue.rowCount() || !isSameEntry(m_queue.at(row + 1), file)};
}

QSize QueueDelegate::sizeHint(const QStyleOptionViewItem&, const QModelIndex& index) const
{
    const Parts parts = partsOf(index.row());
    return {0, (parts.hasHeading ? dp(kQueueHeading) : 0) + (parts.startsEntry ? dp(kQueueEntry) : 0)
                   + (parts.isOfSet() ? dp(kQueueFile) : 0)
                   + (parts.endsEntry ? dp(kQueueEntryEnd) + dp(kQueueGap) : 0)};
}

void QueueDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                          const QModelIndex& index) const
{
    const ArtifactView& file = m_queue.at(index.row());
    const Parts parts = partsOf(index.row());
    const int current = m_view->currentIndex().row();
    painter->save();
    painter->setClipRect(option.rect);
    painter->fillRect(option.rect, colours().page);
    QRect room = option.rect.adjusted(dp(16), 0, -dp(16), parts.endsEntry ? -dp(kQueueGap) : 0);
    if (parts.hasHeading) {
        paintText(painter, {room.left(), room.top(), room.width(), dp(kQueueHeading)},
                  sectionOf(file, m_kind), TextStyle::Section, colours().dim);
        room.setTop(room.top() + dp(kQueueHeading));
    }
    if (current >= 0 && isSameEntry(m_queue.at(current), file)) {
        // Each row draws its slice of the entry's box.
        const QRect box
            = room.adjusted(-dp(8), parts.startsEntry ? 0 : -dp(20), dp(8), parts.endsEntry ? 0 : dp(20));
        paintBox(painter, box, kCardRadius, colours().selection);
        if (m_view->hasFocus() && m_view->window()->testAttribute(Qt::WA_KeyboardFocusChange))
            paintFocusRing(painter, box, kCardRadius);
    }
    if (parts.startsEntry) {
        paintEntry(painter, room, entryAt(m_queue, index.row()));
        room.setTop(room.top() + dp(kQueueEntry));
    }
    if (parts.isOfSet())
        paintFile(painter, {room.left(), room.top(), room.width(), dp(kQueueFile)}, file,
                  index.row() == current);
    painter->restore();
}

void QueueDelegate::paintEntry(QPainter* painter, const QRect& room, const QueueFiles& files) const
{
    const ArtifactView& first = *files.front();
    const auto lineAt = [&](int top, int height) {
        return QRect(room.left(), room.top() + dp(top), room.width(), dp(height));
    };
    paintText(painter, lineAt(7, 20), inReadingOrder(visible(titleOf(first))), TextStyle::Strong,
              colours().text);

    // Once someone has signed, it is their approval that runs out first.
    const Time expiry = first.approvalExpires.value_or(first.expires);
    const bool isUrgent = expiry - systemTime() < kExpiresSoon;
    const QString when = " · " + (isUrgent ? describeTimeLeft(expiry) : describeAge(first.created));
    const QFontMetrics metrics(fontOf(TextStyle::Small));
    const QString what = metrics.elidedText(visible(describeEntry(files)), Qt::ElideMiddle,
                                            room.width() - metrics.horizontalAdvance(when) - 2);
    paintText(painter, lineAt(26, 17), inReadingOrder(what) + when, TextStyle::Small,
              isUrgent ? colours().doubtful : colours().dim);

    const StateWords standing = standingOfEntry(files);
    paintChip(painter, lineAt(46, 20), marked(standing.tone, visible(standing.words)), standing.tone);
}

void QueueDelegate::paintFile(QPainter* painter, const QRect& line, const ArtifactView& file,
                              bool isCurrent) const
{
    if (isCurrent)
        paintBox(painter, line.adjusted(-dp(4), 0, dp(4), 0), kControlRadius, colours().page);
    iconOf(Icon::File).paint(painter, {line.left() + dp(2), line.center().y() - dp(7) + 1, dp(14), dp(14)});

    const bool isLeftOut = m_seen->isLeftOut(file.id);
    const QString mark = isLeftOut           ? Tr::tr("left out")
                         : m_seen->has(file) ? marked(Tone::Good, Tr::tr("seen"))
                                             : QString();
    paintText(painter, line, mark, TextStyle::Small, isLeftOut ? colours().dim : colours().good,
              Qt::AlignRight);

    const TextStyle style = isCurrent ? TextStyle::SmallMedium : TextStyle::Small;
    const QFontMetrics metrics(fontOf(style));
    const QRect room = line.adjusted(dp(22), 0, -metrics.horizontalAdvance(mark) - dp(6), 0);
    paintText(painter, room,
              inReadingOrder(metrics.elidedText(visible(file.name), Qt::ElideMiddle, room.width())), style,
              isLeftOut ? colours().dim : colours().text);
}

} // namespace countersign::ui
