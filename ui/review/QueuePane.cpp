#include "review/QueuePane.h"

#include "base/Text.h"
#include "base/Time.h"
#include "common/Paragraph.h"
#include "common/Wording.h"

#include <QLineEdit>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QVBoxLayout>

namespace countersign::ui {
namespace {

constexpr int kQueuePadding = 9;

/// Three lines, as in a mail client: the name, where it came from, and its state and age.
class QueueDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const override
    {
        return {0, 3 * (option.fontMetrics.height() + 2) + 2 * kQueuePadding};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QJsonObject artifact = index.data(RecordModel::kRecordRole).toJsonObject();
        const QString state = artifact["state"].toString();
        painter->save();
        if (option.state & QStyle::State_Selected) {
            painter->fillRect(option.rect, washOf(Tone::Plain, option.palette));
            painter->fillRect(option.rect.left(), option.rect.top(), 3, option.rect.height(),
                              option.palette.highlight());
        }
        painter->setPen(option.palette.window().color());
        painter->drawLine(option.rect.bottomLeft(), option.rect.bottomRight());

        QRect line = option.rect.adjusted(12, kQueuePadding, -10, 0);
        line.setHeight(option.fontMetrics.height() + 2);
        const auto draw = [&](const QString& text, Tone tone, QFont::Weight weight, Qt::Alignment side) {
            QFont font = option.font;
            font.setWeight(weight);
            painter->setFont(font);
            painter->setPen(colourOf(tone, option.palette));
            painter->drawText(
                line, static_cast<int>(side | Qt::AlignVCenter),
                painter->fontMetrics().elidedText(visible(text), Qt::ElideMiddle, line.width()));
        };
        draw(artifact["name"].toString(), Tone::Plain, QFont::Bold, Qt::AlignLeft);
        line.translate(0, line.height());
        draw(artifact["policy"].toString() + " · " + artifact["requester"].toString(), Tone::Muted,
             QFont::Normal, Qt::AlignLeft);
        line.translate(0, line.height());
        draw(describeState(state), toneOfState(state), QFont::Normal, Qt::AlignLeft);
        draw(describeAge(artifact["created"]), Tone::Muted, QFont::Normal, Qt::AlignRight);
        painter->restore();
    }
};

/// What is searched, and what a screen reader says.
QString queueEntryText(const QJsonObject& artifact)
{
    return QStringList{artifact["name"].toString(), describeState(artifact["state"].toString()),
                       artifact["policy"].toString(), artifact["requester"].toString(),
                       artifact["id"].toString()}
        .join(", ");
}

} // namespace

QueuePane::QueuePane(Link& link)
    : m_model(new RecordModel(link, "queue.list", "id", {{"Artifact", 0, queueEntryText}}, this))
    , m_view(named(new RecordView(m_model,
                                  "Nothing is waiting for you. Files appear here when a task has made them. "
                                  "To start one, go to Tasks.",
                                  "Only analysts and security staff review files."),
                   "queue", "Review queue"))
    , m_search(named(new QLineEdit, "search", "Search the queue"))
{
    m_view->setHeaderHidden(true);
    m_view->setItemDelegate(new QueueDelegate(this));
    m_view->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_search->setPlaceholderText("Search");
    m_search->setClearButtonEnabled(true);
    setFocusProxy(m_view);

    auto* searchRow = new QHBoxLayout;
    searchRow->setContentsMargins(8, 10, 8, 10);
    searchRow->addWidget(m_search);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(searchRow);
    layout->addWidget(m_view, 1);
    connect(m_search, &QLineEdit::textChanged, m_view, &RecordView::search);

    auto* ageing = new QTimer(this);
    connect(ageing, &QTimer::timeout, m_view->viewport(), qOverload<>(&QWidget::update));
    ageing->start(30s);
}

void QueuePane::focusSearch()
{
    m_search->setFocus();
    m_search->selectAll();
}

} // namespace countersign::ui
