#include "quarantine/AreaPicker.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "operations/RemoteFile.h"
#include "preview/PictureCanvas.h"
#include "theme/Painting.h"

#include <QKeyEvent>
#include <QPainter>

namespace countersign::ui {

AreaPicker::AreaPicker(Link& link, ArtifactId artifact)
    : m_link(link)
    , m_artifact(std::move(artifact))
{
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
    setMinimumSize(30 * fontMetrics().height(), 28 * fontMetrics().height());
    showPage(0);
}

void AreaPicker::showPage(qint64 page)
{
    m_page = page;
    m_image = {};
    m_corner.reset();
    m_whyBlank = Tr::tr("Loading…");
    update();
    m_job.request_stop();
    m_job = m_link.run(
        this,
        [file = RemoteFile{{m_artifact}}, page](Client& client) {
            return file.picture(client, {.page = page, .box = {1400, 1400}});
        },
        [this](const Result<Picture>& picture) {
            if (picture)
                m_image = imageOf(*picture);
            else
                m_whyBlank = visible(picture.error().message);
            update();
        });
}

void AreaPicker::takeBack()
{
    const auto last = std::ranges::find(m_areas.rbegin(), m_areas.rend(), m_page, &PageArea::page);
    if (last != m_areas.rend())
        m_areas.erase(std::next(last).base());
    update();
}

QRectF AreaPicker::pageRect() const
{
    QRectF page({}, QSizeF(m_image.size()).scaled(size() - QSize(dp(24), dp(24)), Qt::KeepAspectRatio));
    page.moveCenter(QRectF(rect()).center());
    return page;
}

void AreaPicker::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    paintBox(&painter, rect(), kCardRadius, colours().side);
    if (m_image.isNull()) {
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, m_whyBlank);
        return;
    }
    const QRectF page = pageRect();
    painter.fillRect(page, Qt::white);
    const QImage fitted = m_image.scaled((page.size() * devicePixelRatioF()).toSize(), Qt::IgnoreAspectRatio,
                                         Qt::SmoothTransformation);
    painter.drawImage(page, fitted);
    painter.setPen(palette().color(hasFocus() ? QPalette::Highlight : QPalette::Mid));
    painter.drawRect(page);

    const QTransform onPage
        = QTransform::fromScale(page.width(), page.height()) * QTransform::fromTranslate(page.x(), page.y());
    // What an area covers shows through it faintly, so that it can be checked.
    for (const PageArea& area : m_areas) {
        if (area.page == m_page)
            painter.fillRect(onPage.mapRect(area.box), QColor(0, 0, 0, 200));
    }
    if (m_corner)
        painter.fillRect(onPage.mapRect(QRectF(*m_corner, m_cursor).normalized()), QColor(0, 0, 0, 90));
    if (hasFocus()) {
        const QPointF at = onPage.map(m_cursor);
        painter.drawLine(at - QPointF(8, 0), at + QPointF(8, 0));
        painter.drawLine(at - QPointF(0, 8), at + QPointF(0, 8));
    }
}

void AreaPicker::moveTo(QPointF fractions)
{
    m_cursor = {std::clamp(fractions.x(), 0.0, 1.0), std::clamp(fractions.y(), 0.0, 1.0)};
    update();
}

void AreaPicker::pointAt(const QMouseEvent& event)
{
    const QRectF page = pageRect();
    const QPointF within = event.position() - page.topLeft();
    moveTo({within.x() / page.width(), within.y() / page.height()});
}

void AreaPicker::finishArea()
{
    constexpr double kThinnest = 0.002; // Less is a click.
    const QRectF box = QRectF(m_corner.value_or(m_cursor), m_cursor).normalized();
    if (box.width() >= kThinnest && box.height() >= kThinnest)
        m_areas.push_back({m_page, box});
    m_corner.reset();
    update();
}

void AreaPicker::mousePressEvent(QMouseEvent* event)
{
    if (m_image.isNull() || event->button() != Qt::LeftButton)
        return;
    pointAt(*event);
    m_corner = m_cursor;
}

void AreaPicker::mouseMoveEvent(QMouseEvent* event)
{
    if (m_corner)
        pointAt(*event);
}

void AreaPicker::mouseReleaseEvent(QMouseEvent* event)
{
    mouseMoveEvent(event);
    finishArea();
}

void AreaPicker::keyPressEvent(QKeyEvent* event)
{
    static const QMap<int, QPointF> directions{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    if (directions.contains(event->key()))
        moveTo(m_cursor
               + directions[event->key()] * (event->modifiers().testFlag(Qt::ShiftModifier) ? 0.05 : 0.005));
    else if (event->key() == Qt::Key_Space && m_corner)
        finishArea();
    else if (event->key() == Qt::Key_Space && !m_image.isNull())
        m_corner = m_cursor;
    else if (event->key() == Qt::Key_Backspace)
        takeBack();
    else
        QWidget::keyPressEvent(event);
}

} // namespace countersign::ui
