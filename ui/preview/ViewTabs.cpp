#include "preview/ViewTabs.h"

#include "base/Tr.h"
#include "theme/ButtonLook.h"
#include "widgets/CommandAction.h"
#include "widgets/Layouts.h"
#include "widgets/Paragraph.h"

#include <QEvent>
#include <QHBoxLayout>
#include <QMenu>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabBar>

namespace countersign::ui {

ViewTabs::ViewTabs()
    : m_more(named(new QPushButton(Tr::tr("More"), this), "moreViews", Tr::tr("More views")))
    , m_pages(findChild<QStackedWidget*>())
{
    named(this, "tabs", Tr::tr("Views of the file"));
    auto* menu = new QMenu(Tr::tr("More"), m_more);
    styled(m_more, ButtonLook::Quiet)->setMenu(menu);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        menu->clear();
        for (int tab = 0; tab < count(); ++tab) {
            if (QWidget* page = widget(tab); rankOf(page) == Rank::More)
                menu->addAction(tabText(tab), page, [this, page] {
                    setCurrentWidget(page);
                    page->setFocus();
                });
        }
    });
    addShortcut(this, Tr::tr("More views"), Qt::CTRL | Qt::SHIFT | Qt::Key_M, [this] { m_more->showMenu(); });

    // The margin keeps the tabs short enough for "More" to follow them.
    (new QHBoxLayout(m_corner))
        ->setContentsMargins(m_more->sizeHint().width() + dp(16), dp(1), dp(16), dp(3));
    setCornerWidget(m_corner);
    m_more->raise();
    tabBar()->installEventFilter(this);
    m_pages->installEventFilter(this);
    connect(this, &QTabWidget::currentChanged, this, &ViewTabs::followCurrent);
}

void ViewTabs::offer(QWidget* page, const QString& title, Rank rank)
{
    const int tab = indexOf(page) < 0 ? addTab(page, title) : indexOf(page);
    m_ranks[page] = rank;
    if (tabText(tab) != title)
        setTabText(tab, title);
    followCurrent();
}

void ViewTabs::addControls(const QWidget* page, QWidget* controls)
{
    m_corner->layout()->addWidget(controls);
    m_pageOfControls.insert(controls, page);
    followCurrent();
}

void ViewTabs::setRail(QWidget* rail, int width)
{
    m_rail = rail;
    m_railWidth = width;
    rail->setParent(this);
    rail->installEventFilter(this);
}

void ViewTabs::followCurrent()
{
    // Hiding the current tab would choose another, which is for the caller to do.
    for (int tab = 0; tab < count(); ++tab) {
        if (const bool isShown = tab == currentIndex() || rankOf(widget(tab)) == Rank::Tab;
            isShown != isTabVisible(tab))
            setTabVisible(tab, isShown);
    }
    tabBar()->setIconSize(tabBar()->iconSize()); // Qt 6.4 can forget to lay out tabs that came or went.
    for (auto each = m_pageOfControls.cbegin(); each != m_pageOfControls.cend(); ++each)
        each.key()->setVisible(each.value() == currentWidget());
    m_more->setVisible(m_ranks.key(Rank::More) != nullptr);
}

bool ViewTabs::eventFilter(QObject* watched, QEvent* event)
{
    const QEvent::Type type = event->type();
    if (type == QEvent::Resize || type == QEvent::Move || type == QEvent::ShowToParent
        || type == QEvent::HideToParent)
        placeParts();
    return QTabWidget::eventFilter(watched, event);
}

void ViewTabs::placeParts()
{
    const QRect bar = tabBar()->geometry();
    m_more->resize(m_more->sizeHint());
    m_more->move(bar.right() + 1, bar.top() + (bar.height() - m_more->height()) / 2);
    if (!m_rail)
        return;
    const QRect pages = m_pages->geometry();
    m_rail->setGeometry(pages.adjusted(pages.width() - m_railWidth, 0, 0, 0));
    m_pages->setContentsMargins(0, 0, m_rail->isHidden() ? 0 : m_railWidth, 0);
}

} // namespace countersign::ui
