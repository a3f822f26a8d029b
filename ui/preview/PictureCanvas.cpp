#include "preview/PictureCanvas.h"

#include "base/Time.h"
#include "base/Tr.h"
#include "theme/Theme.h"
#include "widgets/Paragraph.h"

#include <QFrame>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QTransform>
#include <QWheelEvent>

namespace countersign::ui {
namespace {

constexpr int kPageGap = 20;
constexpr double kSmallestZoom = 0.01;
constexpr double kLargestZoom = 32;

/// Grey enough that white on transparency can be seen.
QBrush chequers()
{
    constexpr int kSquare = 8;
    QImage tile(2 * kSquare, 2 * kSquare, QImage::Format_RGB32);
    tile.fill(QColor(0xDD, 0xDD, 0xDD));
    QPainter painter(&tile);
    for (const int corner : {0, kSquare})
        painter.fillRect(corner, corner, kSquare, kSquare, QColor(0xC4, 0xC4, 0xC4));
    painter.end();
    return tile;
}

} // namespace

QImage imageOf(const Picture& picture)
{
    return QImage(reinterpret_cast<const uchar*>(picture.rgba.constData()), picture.size.width(),
                  picture.size.height(), QImage::Format_RGBA8888)
        .convertToFormat(QImage::Format_ARGB32_Premultiplied);
}

PictureCanvas::PictureCanvas()
{
    named(this, "picture", Tr::tr("The page or picture"));
    setFrameShape(QFrame::NoFrame);
    m_settle.setSingleShot(true);
    m_settle.setInterval(120ms);
    connect(&m_settle, &QTimer::timeout, this, &PictureCanvas::askForDetail);
}

void PictureCanvas::clear()
{
    m_whole = m_detail = {};
    m_pins.clear();
    verticalScrollBar()->setValue(0);
    viewport()->update();
}

void PictureCanvas::setWhole(const Picture& picture)
{
    m_natural = picture.natural;
    m_whole = imageOf(picture);
    layOut();
}

void PictureCanvas::setDetail(const QRectF& region, const Picture& picture)
{
    m_detailRegion = region;
    m_detail = imageOf(picture);
    viewport()->update();
}

void PictureCanvas::setPins(std::vector<Pin> pins)
{
    m_pins = std::move(pins);
    viewport()->update();
}

void PictureCanvas::scrollTo(const QRectF& box)
{
    const QRectF area = inViewport(box);
    if (QRectF(viewport()->rect()).contains(area))
        return;
    horizontalScrollBar()->setValue(horizontalScrollBar()->value() + qRound(area.left())
                                    - viewport()->width() / 4);
    verticalScrollBar()->setValue(verticalScrollBar()->value() + qRound(area.top())
                                  - viewport()->height() / 3);
}

void PictureCanvas::fitWidth()
{
    m_zoom.reset();
    m_fitsWidth = true;
    layOut();
}

double PictureCanvas::zoom() const
{
    constexpr double kLargestForReading = 1.25;
    constexpr double kLargestFit = 2;
    const QSizeF room = maximumViewportSize() - QSize(2 * kPageGap, 2 * kPageGap);
    const QSize natural = m_natural.expandedTo({1, 1});
    if (m_fitsWidth)
        return std::clamp((room.width() - verticalScrollBar()->sizeHint().width()) / natural.width(), 1e-6,
                          kLargestForReading);
    return m_zoom.value_or(std::clamp(
        std::min(room.width() / natural.width(), room.height() / natural.height()), 1e-6, kLargestFit));
}

void PictureCanvas::setZoom(std::optional<double> zoom)
{
    // What is in the middle stays there.
    const QRectF before = pageRect();
    const QPointF middle = QRectF(viewport()->rect()).center();
    const QPointF kept((middle.x() - before.left()) / before.width(),
                       (middle.y() - before.top()) / before.height());
    m_fitsWidth = false;
    m_zoom = zoom ? std::optional(std::clamp(*zoom, kSmallestZoom, kLargestZoom)) : std::nullopt;
    layOut();
    const QSizeF size = pageRect().size();
    horizontalScrollBar()->setValue(qRound(kept.x() * size.width() + kPageGap - middle.x()));
    verticalScrollBar()->setValue(qRound(kept.y() * size.height() + kPageGap - middle.y()));
}

QRectF PictureCanvas::pageRect() const
{
    const QSizeF size = QSizeF(m_natural.expandedTo({1, 1})) * zoom();
    const auto start = [](double length, int room, const QScrollBar* bar) {
        return std::max<double>((room - length) / 2, kPageGap) - bar->value();
    };
    return {{std::round(start(size.width(), viewport()->width(), horizontalScrollBar())),
             std::round(start(size.height(), viewport()->height(), verticalScrollBar()))},
            size};
}

void PictureCanvas::layOut()
{
    const QSize size = pageRect().size().toSize() + QSize(2 * kPageGap, 2 * kPageGap);
    const auto fit = [this](QScrollBar* bar, int length, int room) {
        bar->setRange(0, m_zoom || m_fitsWidth ? std::max(length - room, 0) : 0);
        bar->setPageStep(room);
        bar->setSingleStep(40);
    };
    fit(horizontalScrollBar(), size.width(), viewport()->width());
    fit(verticalScrollBar(), size.height(), viewport()->height());
    viewport()->update();
    m_settle.start();
    emit zoomChanged();
}

void PictureCanvas::askForDetail()
{
    const QRectF page = pageRect();
    const QRectF seen = page & QRectF(viewport()->rect());
    if (m_whole.isNull() || seen.isEmpty()
        || std::abs(page.width() * devicePixelRatioF() - m_whole.width()) < 2)
        return;
    emit detailWanted({(seen.left() - page.left()) / page.width(), (seen.top() - page.top()) / page.height(),
                       seen.width() / page.width(), seen.height() / page.height()},
                      (seen.size() * devicePixelRatioF()).toSize());
}

void PictureCanvas::paintEvent(QPaintEvent*)
{
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), colours().side);
    if (m_whole.isNull())
        return;
    const QRectF page = pageRect();
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    const auto draw = [&](const QRectF& area, const QImage& image) {
        painter.fillRect(area, chequers());
        painter.drawImage(area, image);
    };
    draw(page, m_whole);
    if (!m_detail.isNull())
        draw(inViewport(m_detailRegion), m_detail);
    painter.setPen(colours().line);
    painter.drawRect(page.adjusted(-1, -1, 0, 0));
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Pin& pin : m_pins)
        paintPin(painter, pin);
}

QRectF PictureCanvas::inViewport(const QRectF& box) const
{
    const QRectF page = pageRect();
    return QTransform::fromScale(page.width(), page.height()).mapRect(box).translated(page.topLeft());
}

/// Paper is white in either scheme, so the colours are the light one's.
void PictureCanvas::paintPin(QPainter& painter, const Pin& pin) const
{
    const QColor colour = colourOf(pin.isBlocking ? Tone::Bad : Tone::Warning, paperColours());
    const QRectF area = inViewport(pin.box).adjusted(-3, -3, 3, 3);
    painter.setPen(QPen(colour, 2, pin.isHidden ? Qt::DashLine : Qt::SolidLine));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(area, 3, 3);

    const double side = fontMetrics().height() + 4;
    const QRectF badge(std::max(pageRect().left() - side / 2, 2.0),
                       area.top() + std::min(area.height() - side, 0.0) / 2, side, side);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawEllipse(badge);
    painter.setPen(Qt::white);
    painter.setFont(fontOf(TextStyle::SmallMedium));
    painter.drawText(badge, Qt::AlignCenter, QString::number(pin.number));
}

void PictureCanvas::resizeEvent(QResizeEvent*)
{
    layOut();
}

void PictureCanvas::scrollContentsBy(int, int)
{
    viewport()->update();
    m_settle.start();
}

void PictureCanvas::wheelEvent(QWheelEvent* event)
{
    if (event->modifiers() & Qt::ControlModifier)
        zoomBy(std::pow(1.25, event->angleDelta().y() / 120.0));
    else
        QAbstractScrollArea::wheelEvent(event);
}

void PictureCanvas::mousePressEvent(QMouseEvent* event)
{
    m_dragged = event->pos();
}

void PictureCanvas::mouseMoveEvent(QMouseEvent* event)
{
    const QPoint moved = event->pos() - std::exchange(m_dragged, event->pos());
    horizontalScrollBar()->setValue(horizontalScrollBar()->value() - moved.x());
    verticalScrollBar()->setValue(verticalScrollBar()->value() - moved.y());
}

} // namespace countersign::ui
