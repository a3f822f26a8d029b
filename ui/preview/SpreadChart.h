#pragma once

#include <QWidget>

#include <vector>

namespace countersign::ui {

/// How many rows differ by each range of percentages, with those that are lower on the left.
class SpreadChart : public QWidget {
public:
    SpreadChart();

    /// It is hidden if no row differs.
    void display(const std::vector<qint64>& spread);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<qint64> m_spread;
};

} // namespace countersign::ui
