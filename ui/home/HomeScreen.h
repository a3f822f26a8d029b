#pragma once

#include "api/Overview.h"
#include "connection/Link.h"
#include "connection/Throttle.h"
#include "widgets/Screen.h"

namespace countersign::ui {

class CommandAction;
class EmptyState;
class GettingStarted;
class PageHeader;
class RowList;
class StatCard;
class WeekChart;

/// What waits on this person, what was held and why, and the week so far. It asks only while it is shown.
class HomeScreen : public Screen {
public:
    explicit HomeScreen(Link& link);

    /// The console's watch on the log has just checked it.
    void noteLogChecked(bool isIntact);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* makeFigures();
    QWidget* makeColumns();
    void load();
    void showProblem(const QString& problem);
    void display(const Overview& overview);
    void showHeader();
    void arrangeKeyboard();

    Link& m_link;
    PageHeader* m_header;
    CommandAction* m_newTask;
    EmptyState* m_empty;
    QWidget* m_content = nullptr;
    GettingStarted* m_guide;
    std::array<StatCard*, 4> m_figures{};
    QList<QWidget*> m_aboutFiles; ///< What means nothing to someone who may see no file.
    RowList* m_decisions;
    RowList* m_lately;
    WeekChart* m_week;
    RowList* m_causes;

    std::optional<Overview> m_overview;
    std::optional<Time> m_logChecked;
    bool m_isLogBroken = false;
    bool m_isLoading = false;
    bool m_isStale = false; ///< Something changed while it was loading.
    Throttle m_refresh{1s, [this] { load(); }};
    QTimer m_minute;
};

} // namespace countersign::ui
