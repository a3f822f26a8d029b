#include "home/HomeScreen.h"

#include "base/Tr.h"
#include "home/GettingStarted.h"
#include "home/HomeRows.h"
#include "home/WeekChart.h"
#include "theme/Wording.h"
#include "widgets/CommandAction.h"
#include "widgets/EmptyState.h"
#include "widgets/Label.h"
#include "widgets/Layouts.h"
#include "widgets/PageHeader.h"
#include "wording/PlainWords.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QScrollArea>

namespace countersign::ui {

HomeScreen::HomeScreen(Link& link)
    : m_link(link)
    , m_header(new PageHeader(Tr::tr("Home")))
    , m_newTask(new CommandAction(this, "startTask", Tr::tr("New task…"), QKeySequence::New))
    , m_empty(new EmptyState)
    , m_guide(new GettingStarted(link, this))
    , m_decisions(new RowList("decisions"))
    , m_lately(new RowList("lately"))
    , m_week(new WeekChart)
    , m_causes(new RowList("causes"))
{
    auto* compare = new CommandAction(this, "startComparison", Tr::tr("New comparison…"),
                                      Qt::CTRL | Qt::SHIFT | Qt::Key_N);
    connect(compare, &QAction::triggered, this,
            [this] { emit wanted({Place::Comparisons, {}, "newComparison"}); });
    connect(m_newTask, &QAction::triggered, this, [this] { emit wanted({Place::Tasks, {}, "newTask"}); });
    m_header->add(compare);
    m_header->addMain(m_newTask);

    QWidget* page = padded(columnOf({m_guide, makeFigures(), makeColumns()}, 12), {20, 0, 20, 20});
    static_cast<QBoxLayout*>(page->layout())->setStretch(2, 1);
    auto* area = new QScrollArea;
    area->setWidget(page);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_content = area;
    setPanes({{stackOf({m_header, columnOf({m_empty, m_content})}, 1), 0}});
    m_content->hide();
    m_empty->display({}, Tr::tr("Loading…"));

    connect(&link, &Link::changed, this, [this] { m_refresh.ask(); });
    connect(m_guide->findChild<QPushButton*>("hideGettingStarted"), &QPushButton::clicked, this,
            &HomeScreen::load);
    connect(&link, &Link::disconnected, this, [this](const QString& why) {
        if (!m_overview)
            showProblem(why);
    });
    // The day and the week change with no word from the executor.
    m_minute.setInterval(1min);
    connect(&m_minute, &QTimer::timeout, this, &HomeScreen::load);
}

QWidget* HomeScreen::makeFigures()
{
    const auto kinds = std::to_array<std::tuple<const char*, Place, std::optional<MatterKind>>>(
        {{"waitingFigure", Place::Review, MatterKind::Waiting},
         {"quarantinedFigure", Place::Quarantine, std::nullopt},
         {"uncertainFigure", Place::Sent, MatterKind::Uncertain},
         {"sentFigure", Place::Sent, std::nullopt}});
    for (size_t at = 0; at < kinds.size(); ++at) {
        m_figures.at(at) = new StatCard(std::get<const char*>(kinds.at(at)));
        connect(m_figures.at(at), &StatCard::clicked, this, [this, figure = kinds.at(at)] {
            const auto& [name, place, kind] = figure;
            const std::vector<Matter> matters = orEmpty(m_overview).decisions;
            const auto first = kind ? std::ranges::find(matters, *kind, &Matter::kind) : matters.end();
            emit wanted({place, first == matters.end() ? QString() : first->id});
        });
    }
    return m_aboutFiles.emplace_back(rowOf({m_figures.begin(), m_figures.end()}));
}

QWidget* HomeScreen::makeColumns()
{
    auto* matters = new Card(Tr::tr("Needs a decision"));
    matters->body()->addWidget(m_decisions);
    matters->body()->addSpacing(dp(20));
    matters->body()->addWidget(new Label(Tr::tr("Lately"), TextStyle::Strong));
    matters->body()->addWidget(m_lately);
    matters->body()->addStretch(1);

    auto* week = new Card(Tr::tr("This week"),
                          new Label(Tr::tr("Sent, with held on top"), TextStyle::Small, Tone::Muted));
    week->body()->addWidget(m_week);
    auto* causes = new Card(Tr::tr("Why files were held"));
    causes->body()->addWidget(m_causes);
    causes->body()->addStretch(1);
    QWidget* aside = m_aboutFiles.emplace_back(columnOf({week, causes}));
    static_cast<QBoxLayout*>(aside->layout())->setStretch(1, 1);

    auto* columns = new QWidget;
    auto* line = new QHBoxLayout(columns);
    line->setContentsMargins({});
    line->setSpacing(dp(8));
    for (const auto& [column, share] : {std::pair<QWidget*, int>{matters, 4}, {aside, 3}}) {
        column->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); // However long a row is.
        line->addWidget(column, share);
    }
    return columns;
}

void HomeScreen::showEvent(QShowEvent*)
{
    m_minute.start();
    load();
}

void HomeScreen::hideEvent(QHideEvent*)
{
    m_minute.stop();
}

void HomeScreen::load()
{
    if (!isVisible() || !m_link.isConnected())
        return;
    m_isStale = m_isLoading;
    if (std::exchange(m_isLoading, true))
        return;
    m_link.run(
        this, [](Client& client) { return client.ask(GetOverview::forThisWeek()); },
        [this](const Result<Overview>& overview) {
            m_isLoading = false;
            if (overview)
                display(*overview);
            else if (!m_overview || overview.error().code != ErrorCode::Unreachable) // The window says so.
                showProblem(overview.error().message);
            if (m_isStale)
                m_refresh.ask();
        });
}

void HomeScreen::showProblem(const QString& problem)
{
    m_overview.reset();
    m_header->display(Tr::tr("Home"), {});
    m_content->hide();
    m_empty->display(Tr::tr("Home could not be loaded"), problem, Icon::Home);
    m_empty->offer(Tr::tr("Try again"), [this] { m_link.connectNow(); });
    m_empty->show();
}

void HomeScreen::display(const Overview& overview)
{
    // Removing the row that has the keyboard would hand that to whatever comes next.
    const QPointer<QWidget> focus = m_content->isAncestorOf(focusWidget()) ? focusWidget() : nullptr;
    const bool hadKeyboard = window()->focusWidget() == this || (focus && window()->focusWidget() == focus);
    m_overview = overview;
    showHeader();
    m_guide->display(overview);
    setLook(m_newTask->button(), m_guide->nextStep() ? ButtonLook::Outlined : ButtonLook::Filled);

    const std::array tones{Tone::Plain, overview.quarantined > 0 ? Tone::Warning : Tone::Plain,
                           overview.uncertain > 0 ? Tone::Bad : Tone::Plain, Tone::Plain};
    const std::array figures = describeFigures(overview);
    for (size_t at = 0; at < figures.size(); ++at)
        m_figures.at(at)->display(figures.at(at).title, figures.at(at).detail, tones.at(at));

    const auto fill = [this](RowList* list, const auto& items, auto rowFor, const TwoLines& ifNone) {
        std::vector<RowList::Entry> rows;
        rows.reserve(items.size());
        for (const auto& item : items)
            rows.push_back(rowFor(m_link, this, item));
        if (rows.empty())
            rows.push_back({.words = ifNone});
        list->display(rows);
    };
    fill(m_decisions, overview.decisions, rowForMatter,
         {Tr::tr("Nothing waits on you"), Tr::tr("Files and requests that need you will appear here.")});
    fill(m_lately, overview.lately, rowForMatter,
         {Tr::tr("Nothing yet"), Tr::tr("What is sent, returned or changed will appear here.")});
    fill(m_causes, overview.causes, rowForCause,
         {Tr::tr("None was held this week"), Tr::tr("A file is held when its checks find something.")});
    m_week->display(daysToShow(overview));
    for (QWidget* part : std::as_const(m_aboutFiles))
        part->setVisible(overview.seesFiles);
    m_empty->hide();
    m_content->show();

    arrangeKeyboard();
    if (hadKeyboard && !focus)
        (m_guide->nextStep() ? m_guide->nextStep() : this)->setFocus();
}

void HomeScreen::noteLogChecked(bool isIntact)
{
    m_logChecked = systemTime();
    m_isLogBroken = !isIntact;
    showHeader();
}

void HomeScreen::showHeader()
{
    if (!m_overview)
        return;
    QStringList teams;
    for (const QString& tenant : std::as_const(m_overview->tenants))
        teams.append(plainName(tenant));
    QStringList state{describeRunning(*m_overview)};
    if (m_isLogBroken)
        state = QStringList{Tr::tr("The log is not as it was signed.")};
    else if (m_logChecked)
        state.append(Tr::tr("The log was checked %1.").arg(plainMoment(*m_logChecked)));
    m_header->display(teams.isEmpty() ? Tr::tr("Home") : teams.join(", "), state.join(' '));
}

/// Qt would put new rows' buttons after everything else in the window.
void HomeScreen::arrangeKeyboard()
{
    QWidget* previous = m_newTask->button();
    for (QAbstractButton* button : m_content->findChildren<QAbstractButton*>())
        setTabOrder(std::exchange(previous, button), button);
}

} // namespace countersign::ui
