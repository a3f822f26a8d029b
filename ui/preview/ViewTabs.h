#pragma once

#include <QHash>
#include <QTabWidget>

class QPushButton;

namespace countersign::ui {

/// Tabs whose seldom-used pages wait under "More". The current page's controls are at the end of their row.
class ViewTabs : public QTabWidget {
public:
    enum class Rank : std::uint8_t { Absent, Tab, More };

    ViewTabs();

    /// A page under "More" has a tab only while it is current.
    void offer(QWidget* page, const QString& title, Rank rank);
    Rank rankOf(const QWidget* page) const { return m_ranks.value(page, Rank::Tab); }
    void addControls(const QWidget* page, QWidget* controls);
    /// While it is visible, it stands to the right of whichever page is current.
    void setRail(QWidget* rail, int width);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void followCurrent();
    void placeParts();

    QPushButton* m_more;
    QWidget* m_pages;
    QWidget* m_corner = new QWidget;
    QWidget* m_rail = nullptr;
    int m_railWidth = 0;
    QHash<const QWidget*, Rank> m_ranks;
    QHash<QWidget*, const QWidget*> m_pageOfControls;
};

} // namespace countersign::ui
