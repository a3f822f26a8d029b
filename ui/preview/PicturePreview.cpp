#include "preview/PicturePreview.h"

#include <QToolButton>

namespace countersign::ui {

PicturePreview::PicturePreview(Link& link, PictureCanvas* canvas)
    : PagedView(link, canvas, "page")
    , m_canvas(canvas)
{
    constexpr double kZoomStep = 1.5;
    QToolButton* out = addButton("zoomOut", "−", Tr::tr("Zoom out"), QKeySequence::ZoomOut);
    QToolButton* natural
        = addButton("naturalSize", "100%", Tr::tr("Natural size"), Qt::CTRL | Qt::ALT | Qt::Key_9);
    QToolButton* in = addButton("zoomIn", "+", Tr::tr("Zoom in"), QKeySequence::ZoomIn);
    QToolButton* fit = addButton("fit", Tr::tr("Fit"), Tr::tr("Fit the window"), Qt::CTRL | Qt::Key_0);
    connect(out, &QToolButton::clicked, canvas, [=] { canvas->zoomBy(1 / kZoomStep); });
    connect(natural, &QToolButton::clicked, canvas, [=] { canvas->setZoom(1); });
    connect(in, &QToolButton::clicked, canvas, [=] { canvas->zoomBy(kZoomStep); });
    connect(fit, &QToolButton::clicked, canvas, [=] { canvas->setZoom({}); });
    connect(canvas, &PictureCanvas::zoomChanged, natural,
            [=] { natural->setText(QString("%1%").arg(qRound(100 * canvas->zoom()))); });
    connect(canvas, &PictureCanvas::detailWanted, this, [this](const QRectF& region, const QSize& box) {
        fetch([file = subject().file, wanted = PictureRequest{page(), region, box}](
                  Client& client) { return file.picture(client, wanted); },
              [this, region](const Picture& picture) { m_canvas->setDetail(region, picture); });
    });
}

void PicturePreview::display(const Subject& subject)
{
    m_canvas->setZoom({});
    PagedView::display(subject);
}

void PicturePreview::load(int page)
{
    constexpr QSize kWholePage(1000, 1000);
    m_canvas->clear();
    fetch([file = subject().file, wanted = PictureRequest{.page = page, .box = kWholePage}](
              Client& client) { return file.picture(client, wanted); },
          [this](const Picture& picture) { m_canvas->setWhole(picture); });
}

} // namespace countersign::ui
