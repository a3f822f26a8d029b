#include "home/WeekChart.h"

#include "base/Tr.h"
#include "theme/Painting.h"
#include "theme/Wording.h"
#include "wording/OverviewWords.h"

#include <QPainter>

namespace countersign::ui {

namespace {

constexpr int kBarRadius = 3;

void paintHatchedBar(QPainter& painter, const QRect& bar)
{
    paintBox(&painter, bar, kBarRadius, washOf(Tone::Warning), colours().doubtful);
    painter.save();
    painter.setClipRect(bar.adjusted(1, 1, -1, -1));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colours().doubtful, 1.5));
    for (int x = bar.left() - bar.height(); x < bar.right(); x += dp(5))
        painter.drawLine(x, bar.bottom() + 1, x + bar.height(), bar.top());
    painter.restore();
}

} // namespace

WeekChart::WeekChart()
{
    setObjectName("week");
    setAccessibleName(Tr::tr("Files sent and held on each day of this week"));
    setFixedHeight(dp(172));
}

void WeekChart::display(std::vector<DayOfWork> days)
{
    m_days = std::move(days);
    QStringList sentences;
    for (const DayOfWork& day : m_days) {
        const TwoLines words = describeDay(day);
        sentences.append(Tr::tr("%1: %2.").arg(words.title, words.detail));
    }
    setAccessibleDescription(sentences.join(' '));
    setToolTip(plainToolTip(sentences.join('\n')));
    update();
}

void WeekChart::paintEvent(QPaintEvent*)
{
    if (m_days.empty())
        return;
    QPainter painter(this);
    const int line = dp(20);
    const int gap = dp(12);
    const int leastBar = dp(6);
    const int floor = height() - line;
    const int step = (width() + gap) / static_cast<int>(m_days.size());
    qint64 most = 4; // One file should not fill the chart.
    for (const DayOfWork& day : m_days)
        most = std::max(most, day.sent + day.held);
    const auto heightOf = [&](qint64 files) {
        return files == 0 ? 0
                          : std::max(leastBar, static_cast<int>(files * (floor - line - leastBar) / most));
    };

    int left = 0;
    for (const DayOfWork& day : m_days) {
        const QRect sent(left, floor - heightOf(day.sent), step - gap, heightOf(day.sent));
        const QRect held(left, sent.top() - heightOf(day.held) - (day.sent > 0 ? 2 : 0), sent.width(),
                         heightOf(day.held));
        if (day.sent > 0)
            paintBox(&painter, sent, kBarRadius, colours().accent);
        if (day.held > 0)
            paintHatchedBar(painter, held);
        const auto write = [&](int top, const QString& text) {
            paintText(&painter, {left - gap / 2, top, step, line}, text, TextStyle::Small, colours().dim,
                      Qt::AlignHCenter);
        };
        if (day.sent + day.held == 0)
            painter.fillRect(left, floor - 2, sent.width(), 2, colours().line);
        else
            write(held.top() - line, day.held == 0   ? QString("%L1").arg(day.sent)
                                     : day.sent == 0 ? Tr::tr("%L1 held").arg(day.held)
                                                     : Tr::tr("%L1 + %L2 held").arg(day.sent).arg(day.held));
        write(floor, describeDay(day).title.left(3));
        left += step;
    }
}

} // namespace countersign::ui
