#include "review/QueuePane.h"

#include "base/Text.h"
#include "base/Time.h"
#include "common/Paragraph.h"
#include "common/Wording.h"

#include <QComboBox>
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
        draw(artifact["name"].toString() + (artifact.contains("original") ? " (clean copy)" : ""),
             Tone::Plain, QFont::Bold, Qt::AlignLeft);
        line.translate(0, line.height());
        draw(artifact["policy"].toString() + " · " + artifact["requester"].toString(), Tone::Muted,
             QFont::Normal, Qt::AlignLeft);
        line.translate(0, line.height());
        const QString age = describeAge(artifact["created"]);
        draw(age, Tone::Muted, QFont::Normal, Qt::AlignRight);
        line.setRight(line.right() - option.fontMetrics.horizontalAdvance(age) - kQueuePadding);
        const QStringList causes = causesOf(artifact);
        const QString more = causes.size() > 1 ? QString(" +%1").arg(causes.size() - 1) : QString();
        draw(state == "quarantined" ? marked(Tone::Bad, causes.value(0) + more) : describeState(state),
             toneOfState(state), QFont::Normal, Qt::AlignLeft);
        painter->restore();
    }
};

/// What is searched, and what a screen reader says.
QString queueEntryText(const QJsonObject& artifact)
{
    return QStringList{artifact["name"].toString(),   describeState(artifact["state"].toString()),
                       artifact["policy"].toString(), artifact["requester"].toString(),
                       artifact["id"].toString(),     causesOf(artifact).join(", ")}
        .join(", ");
}

} // namespace

QueuePane::QueuePane(Link& link, const QString& op, const QString& ifEmpty, Grouping grouping)
    : m_model(new RecordModel(link, op, "id", {{"Artifact", 0, queueEntryText}}, this))
    , m_view(named(new RecordView(m_model, ifEmpty, "Only analysts and security staff review files."),
                   "queue", "Review queue"))
    , m_search(named(new QLineEdit, "search", "Search the queue"))
    , m_cause(named(new QComboBox, "cause", "Cause"))
{
    m_view->setHeaderHidden(true);
    m_view->setItemDelegate(new QueueDelegate(this));
    m_view->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_search->setPlaceholderText("Search");
    m_search->setClearButtonEnabled(true);
    setFocusProxy(m_view);

    auto* searchRow = new QVBoxLayout;
    searchRow->setContentsMargins(8, 10, 8, 10);
    searchRow->setSpacing(6);
    searchRow->addWidget(m_search);
    searchRow->addWidget(m_cause);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(searchRow);
    layout->addWidget(m_view, 1);
    connect(m_search, &QLineEdit::textChanged, this, &QueuePane::applyFilter);
    connect(m_cause, &QComboBox::activated, this, &QueuePane::applyFilter);
    if (grouping == Grouping::ByCause) {
        m_model->fetchAll();
        connect(m_model, &RecordModel::refreshed, this, &QueuePane::countCauses);
    } else {
        m_cause->hide();
    }

    auto* ageing = new QTimer(this);
    connect(ageing, &QTimer::timeout, m_view->viewport(), qOverload<>(&QWidget::update));
    ageing->start(30s);
}

void QueuePane::applyFilter()
{
    m_view->search({m_search->text().trimmed(), m_cause->currentData().toString()});
}

void QueuePane::countCauses()
{
    QMap<QString, int> counts;
    for (int row = 0; row < m_model->rowCount(); ++row) {
        for (const QString& cause :
             causesOf(m_model->index(row, 0).data(RecordModel::kRecordRole).toJsonObject()))
            ++counts[cause];
    }
    const QString chosen = m_cause->currentData().toString();
    m_cause->clear();
    m_cause->addItem(QString("Every cause (%1)").arg(m_model->rowCount()));
    for (auto count = counts.begin(); count != counts.end(); ++count)
        m_cause->addItem(QString("%1 (%2)").arg(visible(count.key()), QString::number(*count)), count.key());
    m_cause->setCurrentIndex(std::max(0, m_cause->findData(chosen)));
    if (!chosen.isEmpty() && !counts.contains(chosen))
        applyFilter();
}

void QueuePane::focusSearch()
{
    m_search->setFocus();
    m_search->selectAll();
}

} // namespace countersign::ui
