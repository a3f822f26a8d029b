#pragma once

#include "findings/PreviewContent.h"

#include <QAbstractScrollArea>
#include <QImage>
#include <QTimer>

namespace countersign::ui {

/// It has pixels of its own, in the form that is quickest to draw.
QImage imageOf(const Picture& picture);

/// A page or picture that can be zoomed and dragged. It stretches what it has until sharper pixels arrive.
class PictureCanvas : public QAbstractScrollArea {
    Q_OBJECT

public:
    /// A finding's place on the page.
    struct Pin {
        qsizetype number = 0;
        QRectF box; ///< In fractions of the page.
        bool isBlocking = false;
        bool isHidden = false; ///< What it marks is not to be seen there.
    };

    PictureCanvas();

    /// Empties it for a page of which nothing has come yet.
    void clear();
    void setWhole(const Picture& picture);
    void setDetail(const QRectF& region, const Picture& picture);
    const QImage& whole() const { return m_whole; }
    void setPins(std::vector<Pin> pins);
    const std::vector<Pin>& pins() const { return m_pins; }
    void scrollTo(const QRectF& box);

    /// 1 is the natural size.
    double zoom() const;
    /// With none, it fits the window.
    void setZoom(std::optional<double> zoom);
    /// As a document is read: as wide as the window lets it be, up to a little over its natural size.
    void fitWidth();
    void zoomBy(double factor) { setZoom(zoom() * factor); }

signals:
    void zoomChanged();
    /// What is in view needs more pixels than the whole has.
    void detailWanted(const QRectF& region, const QSize& box);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QRectF pageRect() const;
    void layOut();
    void askForDetail();
    QRectF inViewport(const QRectF& box) const;
    void paintPin(QPainter& painter, const Pin& pin) const;

    QSize m_natural;
    QImage m_whole;
    QImage m_detail;
    QRectF m_detailRegion;
    std::vector<Pin> m_pins;
    std::optional<double> m_zoom;
    bool m_fitsWidth = false;
    QPoint m_dragged;
    QTimer m_settle;
};

} // namespace countersign::ui
