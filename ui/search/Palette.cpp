#include "search/Palette.h"

#include "base/Tr.h"
#include "connection/Link.h"
#include "search/ChoiceList.h"
#include "theme/Icons.h"
#include "theme/Painting.h"
#include "widgets/Card.h"
#include "widgets/EmptyState.h"
#include "widgets/Label.h"
#include "widgets/Layouts.h"
#include "widgets/Paragraph.h"

#include <QApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPainter>
#include <QVBoxLayout>

namespace countersign::ui {

constexpr qsizetype kHitsOfAKind = 5;

Palette::Palette(Link& link, QWidget* parent)
    : QWidget(parent)
    , m_link(link)
    , m_card(new QWidget(this))
    , m_field(named(new QLineEdit, "paletteField", Tr::tr("Search or run a command")))
    , m_list(new ChoiceList)
    , m_empty(new EmptyState)
    , m_hints(named(new Label({}, TextStyle::Small, Tone::Muted), "paletteHints", {}))
{
    named(this, "palette", Tr::tr("Search"));
    hide();
    m_field->setPlaceholderText(Tr::tr("Search files, tasks, policies and people, or run a command"));
    m_field->addAction(iconOf(Icon::Search), QLineEdit::LeadingPosition);
    m_field->setFrame(false);
    m_field->setMaxLength(200);
    m_field->setFixedHeight(dp(36));
    m_empty->setFixedHeight(dp(150));

    auto* layout = new QVBoxLayout(m_card);
    layout->setContentsMargins(1, 1, 1, 1);
    layout->setSpacing(0);
    for (QWidget* part : QList<QWidget*>{padded(rowOf({m_field}), {8, 6, 8, 6}), divider(), m_list, m_empty,
                                         divider(), padded(rowOf({m_hints}), {16, 8, 16, 8})})
        layout->addWidget(part);

    parent->installEventFilter(this);
    m_field->installEventFilter(this);
    connect(m_field, &QLineEdit::textChanged, this, &Palette::retype);
    connect(
        m_list, &QListWidget::itemClicked, this,
        [this](const QListWidgetItem* line) {
            m_hasMoved = true;
            if (line == m_list->currentItem())
                choose();
        },
        Qt::QueuedConnection);
    connect(m_list, &QListWidget::currentRowChanged, this, [this](int row) {
        const Choice* choice = m_list->choiceAt(row);
        QStringList hints{Tr::tr("↑ ↓  Move"),
                          choice && choice->action ? Tr::tr("↵  Run") : Tr::tr("↵  Open"),
                          Tr::tr("Esc  Close")};
        if (choice && !choice->story.isEmpty())
            hints.insert(2, Tr::tr("Ctrl H  Tell its story"));
        m_hints->display(hints.join("        "));
        m_field->setAccessibleDescription(choice ? m_list->item(row)->data(Qt::AccessibleTextRole).toString()
                                                 : QString());
    });
}

void Palette::open(Choices commands)
{
    m_commands = std::move(commands);
    m_focusBefore = QApplication::focusWidget();
    m_field->clear();
    retype();
    show();
    raise();
    settle();
    m_field->setFocus();
}

void Palette::dismiss()
{
    m_choosesWhenFound = false;
    hide();
    m_field->clear();
    (m_focusBefore && m_focusBefore->isVisible() ? m_focusBefore.data() : parentWidget())->setFocus();
}

void Palette::retype()
{
    m_onlyKind.reset();
    m_hasMoved = m_choosesWhenFound = false;
    search();
    showChoices(false);
}

/// One request is under way at a time, and it is for the latest words that the next is made.
void Palette::search()
{
    ++m_asked;
    const QString words = m_field->text().trimmed();
    if (words.isEmpty() || !m_found)
        m_found = SearchHits();
    if (words.isEmpty() || std::exchange(m_isSearching, true))
        return;
    m_link.run(
        this,
        [request = Search{words, m_onlyKind ? Search::kMostOfAKind : kHitsOfAKind + 1}](Client& client) {
            return client.ask(request);
        },
        [this, asked = m_asked](const Result<SearchHits>& found) {
            m_isSearching = false;
            if (asked != m_asked) {
                search();
                return;
            }
            m_found = found;
            showChoices(m_hasMoved);
            if (std::exchange(m_choosesWhenFound, false))
                choose();
        });
}

void Palette::showChoices(bool keepsCurrent)
{
    const QString typed = m_field->text().trimmed();
    std::vector<SearchHit> hits = m_found.value_or(SearchHits()).items;
    std::erase_if(hits, [this](const SearchHit& hit) { return m_onlyKind && hit.kind != m_onlyKind; });
    Choices choices = m_onlyKind ? Choices() : matching(m_commands, typed);
    std::ranges::move(hitChoices(m_link, hits, m_onlyKind ? Search::kMostOfAKind : kHitsOfAKind),
                      std::back_inserter(choices));
    m_list->display(choices, keepsCurrent);

    m_empty->offer({}, {});
    if (!m_found) {
        m_empty->display(Tr::tr("The search failed"), m_found.error().message);
        m_empty->offer(Tr::tr("Try again"), [this] { retype(); });
    } else if (m_isSearching) {
        m_empty->display({}, Tr::tr("Searching…"));
    } else {
        m_empty->display(Tr::tr("Nothing was found"),
                         Tr::tr("Try part of a file's name, a task's title or a person's name. You find only "
                                "what your roles may see."));
    }
    m_list->setHidden(choices.empty());
    m_empty->setVisible(choices.empty() || !m_found);
    settle();
}

void Palette::choose()
{
    const Choice* current = m_list->choiceAt(m_list->currentRow());
    if (m_isSearching && !m_hasMoved && (!current || current->wasFound)) {
        m_choosesWhenFound = true; // What is listed is for earlier words.
        return;
    }
    if (!m_found && !current)
        retype();
    if (!current || !current->canBeChosen())
        return;
    const Choice choice = *current;
    if (choice.moreOf) {
        m_onlyKind = choice.moreOf;
        search();
        return;
    }
    dismiss();
    if (choice.action)
        choice.action->trigger();
    else if (choice.target)
        emit wanted(*choice.target);
}

bool Palette::takeKey(const QKeyEvent& key)
{
    static const QMap<int, int> steps{{Qt::Key_Down, 1},     {Qt::Key_Tab, 1},      {Qt::Key_Up, -1},
                                      {Qt::Key_Backtab, -1}, {Qt::Key_PageDown, 8}, {Qt::Key_PageUp, -8}};
    const Choice* current = m_list->choiceAt(m_list->currentRow());
    if (steps.contains(key.key())) {
        m_hasMoved = true;
        m_list->step(steps[key.key()]);
    } else if (key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter) {
        choose();
    } else if (key.key() == Qt::Key_Escape || key.keyCombination() == (Qt::CTRL | Qt::Key_K)) {
        dismiss();
    } else if (key.keyCombination() == (Qt::CTRL | Qt::Key_H) && current && !current->story.isEmpty()) {
        const Target story{Place::Audit, current->story};
        dismiss();
        emit wanted(story);
    } else {
        return false;
    }
    return true;
}

bool Palette::eventFilter(QObject* watched, QEvent* event)
{
    if (watched != m_field) {
        if (event->type() == QEvent::Resize)
            settle();
    } else if (event->type() == QEvent::ShortcutOverride) {
        event->accept();
        return true;
    } else if (event->type() == QEvent::KeyPress) {
        return takeKey(*static_cast<QKeyEvent*>(event));
    } else if (event->type() == QEvent::FocusOut
               && static_cast<QFocusEvent*>(event)->reason() != Qt::ActiveWindowFocusReason
               && static_cast<QFocusEvent*>(event)->reason() != Qt::PopupFocusReason) {
        // A screen that has just loaded may take the focus, and letters are commands there.
        QMetaObject::invokeMethod(
            this,
            [this] {
                if (isVisible())
                    m_field->setFocus();
            },
            Qt::QueuedConnection);
    }
    return false;
}

void Palette::settle()
{
    setGeometry(parentWidget()->rect());
    const int top = std::min(dp(96), height() / 8);
    m_list->setFixedHeight(std::clamp(height() - 2 * top - dp(100), 0, m_list->heightOfAll() + dp(6)));
    m_card->layout()->activate();
    const int cardWidth = std::min(dp(720), width() - dp(32));
    m_card->setGeometry((width() - cardWidth) / 2, top, cardWidth, m_card->sizeHint().height());
    update();
}

void Palette::mousePressEvent(QMouseEvent* event)
{
    if (!m_card->geometry().contains(event->pos()))
        dismiss();
}

void Palette::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setOpacity(0.4);
    painter.fillRect(rect(), paperColours().text.darker());
    painter.setOpacity(1);
    paintBox(&painter, m_card->geometry(), kCardRadius, colours().page, colours().line);
}

} // namespace countersign::ui
