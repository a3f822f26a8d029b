#include "preview/SpreadChart.h"

#include "base/Tr.h"
#include "base/Units.h"
#include "findings/TableQuery.h"
#include "theme/Wording.h"
#include "widgets/Paragraph.h"

#include <QPainter>

#include <algorithm>

namespace countersign::ui {

namespace {

QString rangeOfBar(size_t bar)
{
    constexpr auto& edges = TableSummary::kSpreadEdges;
    if (bar == 0 || bar == edges.size())
        return bar == 0 ? Tr::tr("Below %1%").arg(edges.front()) : Tr::tr("Above %1%").arg(edges.back());
    return Tr::tr("From %1% to %2%").arg(edges.at(bar - 1)).arg(edges.at(bar));
}

} // namespace

SpreadChart::SpreadChart()
{
    named(this, "spread", Tr::tr("The spread of the differences"));
    setFixedSize(dp(168), dp(36));
    hide();
}

void SpreadChart::display(const std::vector<qint64>& spread)
{
    m_spread = spread;
    QStringList lines;
    for (size_t bar = 0; bar < spread.size(); ++bar) {
        if (spread[bar] > 0)
            lines << Tr::tr("%1: %2").arg(rangeOfBar(bar), counted(spread[bar], "row"));
    }
    setAccessibleDescription(lines.join('\n'));
    setToolTip(plainToolTip(accessibleDescription()));
    setVisible(!lines.isEmpty());
    update();
}

void SpreadChart::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setFont(fontOf(TextStyle::Section));
    const qreal floor = height() - painter.fontMetrics().height() - 1;
    const qreal step = width() / static_cast<qreal>(m_spread.size());
    const auto tallest = static_cast<qreal>(std::ranges::max(m_spread));
    for (qreal left = 0; const qint64 count : m_spread) {
        // A single row must still be seen beside a million.
        const qreal tall = count <= 0 ? 0 : std::max(2.0, floor * static_cast<qreal>(count) / tallest);
        painter.fillRect(QRectF(left + 1, floor - tall, step - 2, tall), colours().link);
        left += step;
    }
    painter.setPen(colourOf(Tone::Muted));
    painter.drawLine(QPointF(0, floor), QPointF(width(), floor));
    for (const size_t edge : {2, 5, 8}) {
        const int percent = TableSummary::kSpreadEdges.at(edge);
        const qreal x = step * static_cast<qreal>(edge + 1);
        painter.drawLine(QPointF(x, floor), QPointF(x, floor + 2));
        painter.drawText(QRectF(x - 2 * step, floor + 1, 4 * step, height() - floor), Qt::AlignHCenter,
                         percent == 0 ? "0" : QString::asprintf("%+d%%", percent));
    }
}

} // namespace countersign::ui
