#include "preview/PicturePreview.h"

#include "base/Text.h"
#include "theme/Wording.h"

#include <QPushButton>

namespace countersign::ui {
namespace {

/// Those that could have a place on it.
Findings findingsOnPage(const Subject& subject, int page)
{
    Findings findings = hasPages(subject.outline.mediaType) ? subject.findings : Findings();
    std::erase_if(findings, [&](const Finding& finding) {
        return finding.severity == Severity::Info
               || (finding.page < 0 ? finding.excerpt.isEmpty() : finding.page != page);
    });
    findings.resize(std::min<size_t>(findings.size(), PictureRequest::kMaxSought));
    return findings;
}

} // namespace

PicturePreview::PicturePreview(Link& link, Parts parts, PictureCanvas* canvas)
    : PagedView(link, canvas, "page")
    , m_canvas(canvas)
    , m_parts(parts)
{
    constexpr double kZoomStep = 1.5;
    QPushButton* out = addButton("zoomOut", "−", Tr::tr("Zoom out"), QKeySequence::ZoomOut);
    QPushButton* natural
        = addButton("naturalSize", "100%", Tr::tr("Natural size"), Qt::CTRL | Qt::ALT | Qt::Key_9);
    QPushButton* in = addButton("zoomIn", "+", Tr::tr("Zoom in"), QKeySequence::ZoomIn);
    QPushButton* fit = addButton("fit", Tr::tr("Fit"), Tr::tr("Fit the window"), Qt::CTRL | Qt::Key_0);
    connect(out, &QPushButton::clicked, canvas, [=] { canvas->zoomBy(1 / kZoomStep); });
    connect(natural, &QPushButton::clicked, canvas, [=] { canvas->setZoom(1); });
    connect(in, &QPushButton::clicked, canvas, [=] { canvas->zoomBy(kZoomStep); });
    connect(fit, &QPushButton::clicked, canvas, [=] { canvas->setZoom({}); });
    connect(canvas, &PictureCanvas::zoomChanged, natural,
            [=] { natural->setText(QString("%1%").arg(qRound(100 * canvas->zoom()))); });
    connect(canvas, &PictureCanvas::detailWanted, this, [this](const QRectF& region, const QSize& box) {
        fetch([file = subject().file, wanted = PictureRequest{.page = page(),
                                                              .region = region,
                                                              .box = box,
                                                              .revealsHidden = m_parts == Parts::HiddenToo}](
                  Client& client) { return file.picture(client, wanted); },
              [this, region](const Picture& picture) { m_canvas->setDetail(region, picture); });
    });
}

void PicturePreview::display(const Subject& subject)
{
    const bool isDocument = hasPages(subject.outline.mediaType);
    isDocument ? m_canvas->fitWidth() : m_canvas->setZoom({});

    m_destination.reset();
    // How many pages it has may be known only once one has been drawn.
    m_pageCount = static_cast<int>(std::max<qint64>(subject.outline.pageCount, 1));
    PagedView::display(subject);
}

void PicturePreview::goTo(const Finding& finding)
{
    m_destination = finding;
    turnTo(static_cast<int>(finding.page));
}

PictureRequest PicturePreview::requestFor(const Subject& subject, int page, Parts parts)
{
    constexpr QSize kWholePage(1000, 1400);
    PictureRequest wanted{.page = page, .box = kWholePage, .revealsHidden = parts == Parts::HiddenToo};
    for (const Finding& finding : findingsOnPage(subject, page))
        wanted.sought << finding.excerpt;
    return wanted;
}

void PicturePreview::pin(const Findings& findings, const std::vector<QRectF>& found)
{

    std::vector<PictureCanvas::Pin> pins;
    QStringList legend;
    for (size_t index = 0; index < findings.size(); ++index) {
        const Finding& finding = findings[index];
        const bool isHidden = finding.code.startsWith("hidden.");
        // The same words may also stand in plain sight. A page that shows its neighbours' pictures is laid
        // out afresh.
        const QRectF sought
            = index < found.size() && (!isHidden || !finding.box.isEmpty()) ? found[index] : QRectF();
        const QRectF box
            = finding.box.isEmpty() || (isWebPage(subject().outline.mediaType) && !sought.isEmpty())
                  ? sought
                  : finding.box;
        // As the list of checks and the command line number it.
        const Findings& all = subject().outline.findings;
        const qsizetype number = std::ranges::find(all, finding) - all.begin() + 1;
        if (box.isEmpty())
            continue;
        pins.push_back(
            {number, box, finding.severity == Severity::Blocking, isHidden && m_parts == Parts::AsSent});
        legend << QString("%1. %2").arg(number).arg(visible(finding.sentence()));
        if (m_destination == finding)
            m_canvas->scrollTo(box);
    }
    m_destination.reset();
    m_canvas->setPins(std::move(pins));
    m_canvas->setAccessibleDescription(legend.join('\n'));
    m_canvas->setToolTip(legend.isEmpty() ? QString() : plainToolTip(legend.join('\n')));
}

void PicturePreview::load(int page)
{
    m_canvas->clear();
    const Findings findings = findingsOnPage(subject(), page);
    const PictureRequest wanted = requestFor(subject(), page, m_parts);
    fetch([file = subject().file, wanted](Client& client) { return file.picture(client, wanted); },
          [this, findings](const Picture& picture) {
              m_pageCount = picture.pageCount > 0 ? static_cast<int>(picture.pageCount) : m_pageCount;
              updatePager();
              m_canvas->setWhole(picture);
              pin(findings, picture.found);
          });
}

} // namespace countersign::ui
