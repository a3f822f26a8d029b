#include "review/QueuePane.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "review/QueueDelegate.h"
#include "widgets/CommandAction.h"
#include "widgets/Layouts.h"
#include "widgets/Paragraph.h"
#include "widgets/SearchField.h"
#include "widgets/TextDialog.h"
#include "wording/PlainWords.h"

#include <QMenu>
#include <QTimer>
#include <QVBoxLayout>

namespace countersign::ui {

QueuePane::QueuePane(Link& link, QueueKind kind)
    : m_preferences(link.preferences())
    , m_kind(kind)
    , m_view(named(new RecordList<ListQueue>(
                       link, {{Tr::tr("File"), 0, [this](const ArtifactView& file) { return textOf(file); }}},
                       {}, Tr::tr("Only analysts and security staff review files.")),
                   "queue", Tr::tr("Review queue")))
    , m_search(new SearchField("search", Tr::tr("Filter")))
    , m_filters(new QMenu(Tr::tr("Filters"), this))
    , m_save(addShortcut(this, Tr::tr("Save or forget this filter"), Qt::CTRL | Qt::Key_D,
                         [this] { saveOrForget(); }))
{
    model()->arrangeWith(
        [kind](QueueModel::Records files) { return arrangedInEntries(std::move(files), kind); });
    if (kind == QueueKind::Quarantine)
        model()->setRequest(ListQueue{.quarantine = true});
    m_view->setHeaderHidden(true);
    m_view->setUniformRowHeights(false);
    m_view->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_view->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_view->setItemDelegate(new QueueDelegate(m_view, kind, m_seen));
    m_search->setAccessibleName(Tr::tr("Search the queue"));
    m_search->setToolTip(plainToolTip(Tr::tr("Words of a title or a name, and any of: %1")
                                          .arg("is:mine is:signed is:ready is:returned policy:NAME from:NAME "
                                               "cause:CODE older:2d expires:7d")));
    m_save->setEnabled(false);
    m_save->setToolTip(Tr::tr("Type a search to save it as a filter."));
    setFocusProxy(m_view);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(padded(columnOf({m_search}), {8, 12, 8, 6}));
    layout->addWidget(m_view, 1);

    connect(m_search, &SearchField::settled, this, &QueuePane::search);
    connect(m_search, &QLineEdit::textChanged, m_save, [this] { m_save->setEnabled(isSearching()); });
    connect(m_search, &QLineEdit::returnPressed, m_view, qOverload<>(&QWidget::setFocus));
    connect(m_filters, &QMenu::aboutToShow, this, &QueuePane::offerFilters);

    const auto repaint = qOverload<>(&QWidget::update);
    connect(m_view, &RecordView::currentRecordChanged, m_view->viewport(), repaint);
    connect(m_seen, &SeenFiles::changed, m_view->viewport(), repaint);
    auto* ageing = new QTimer(this);
    connect(ageing, &QTimer::timeout, m_view->viewport(), repaint);
    ageing->start(30s);
    addShortcuts();
}

QString QueuePane::textOf(const ArtifactView& file) const
{
    return queueEntryText(file) + (m_seen->isLeftOut(file.id) ? Tr::tr(", left out") : QString())
           + (m_seen->has(file) ? Tr::tr(", seen") : QString());
}

bool QueuePane::isSearching() const
{
    return !m_search->text().trimmed().isEmpty();
}

void QueuePane::clearSearch()
{
    m_search->clear();
}

void QueuePane::addShortcuts()
{
    const auto move = [this](int step) {
        if (const QModelIndex next = model()->index(m_view->currentIndex().row() + step, 0); next.isValid())
            m_view->setCurrentIndex(next);
    };
    const auto showFilters
        = [this] { m_filters->popup(m_search->mapToGlobal(m_search->rect().bottomLeft())); };
    addShortcut(this, Tr::tr("Next file"), Qt::CTRL | Qt::Key_J, [=] { move(1); });
    addShortcut(this, Tr::tr("Previous file"), Qt::CTRL | Qt::SHIFT | Qt::Key_J, [=] { move(-1); });
    addShortcut(this, Tr::tr("Search the queue"), QKeySequence::Find, [this] { focusAndSelect(m_search); });
    addShortcut(this, Tr::tr("Filter the queue"), Qt::CTRL | Qt::SHIFT | Qt::Key_D, showFilters);
    QAction* funnel = m_search->addAction(iconOf(Icon::Filter), QLineEdit::TrailingPosition);
    funnel->setText(m_filters->title());
    connect(funnel, &QAction::triggered, this, showFilters);
}

QString QueuePane::filtersKey() const
{
    return m_kind == QueueKind::Review ? "filters/review" : "filters/quarantine";
}

QString QueuePane::savedName() const
{
    return m_preferences.object(filtersKey()).toVariantMap().key(m_search->text().simplified());
}

void QueuePane::search(const QString& words)
{
    m_view->setIfEmpty(words.isEmpty() ? QString() : Tr::tr("Nothing matches."));
    model()->setRequest(ListQueue{words.simplified(), m_kind == QueueKind::Quarantine});
}

void QueuePane::offerFilters()
{
    m_filters->clear();
    const auto offer = [this](const QString& name, const QString& words) {
        QAction* entry = m_filters->addAction(visible(name).replace('&', "&&"), this,
                                              [=, this] { m_search->setText(words); });
        entry->setCheckable(true);
        entry->setChecked(m_search->text().simplified() == words);
    };
    offer(Tr::tr("Everything"), {});
    offer(Tr::tr("Mine to decide"), "is:mine");
    if (m_kind == QueueKind::Review) {
        offer(Tr::tr("Signed by someone else"), "is:signed");
        offer(Tr::tr("Returned to me"), "is:returned");
    }
    offer(Tr::tr("Expiring within a week"), "expires:7d");
    m_filters->addSeparator();
    const QMap<QString, qint64> causes = model()->page().causes;
    for (const QString& cause : causes.keys())
        offer(QString("%1 (%2)").arg(plainFinding(cause), QString::number(causes[cause])), "cause:" + cause);
    m_filters->addSeparator();
    const QJsonObject saved = m_preferences.object(filtersKey());
    for (const QString& name : saved.keys())
        offer(name, saved[name].toString());
    m_filters
        ->addAction(savedName().isEmpty() ? Tr::tr("Save this filter…") : Tr::tr("Forget this filter"),
                    m_save, &QAction::trigger)
        ->setEnabled(isSearching());
}

void QueuePane::saveOrForget()
{
    const auto store = [this](const QString& name, const QJsonValue& words) {
        QJsonObject saved = m_preferences.object(filtersKey());
        saved.insert(name, words);
        m_preferences.setObject(filtersKey(), saved);
    };
    if (const QString name = savedName(); !name.isEmpty()) {
        store(name, QJsonValue::Undefined);
        return;
    }
    const QString words = m_search->text().simplified();
    (new TextDialog(this, Tr::tr("Save this filter"), Tr::tr("Save"),
                    Tr::tr("Give it a name. Only you will see it."), words))
        ->ask([=](const QString& name) -> Result<> {
            if (name.isEmpty())
                return fail(ErrorCode::Usage, Tr::tr("Give it a name."));
            store(name, words);
            return {};
        });
}

} // namespace countersign::ui
