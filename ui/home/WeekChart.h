#pragma once

#include "api/Overview.h"

#include <QWidget>

namespace countersign::ui {

/// A bar for each day: what was sent, with what was held on top of it, hatched.
class WeekChart : public QWidget {
public:
    WeekChart();

    void display(std::vector<DayOfWork> days);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<DayOfWork> m_days;
};

} // namespace countersign::ui
