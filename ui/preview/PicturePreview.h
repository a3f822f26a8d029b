#pragma once

#include "preview/PagedView.h"
#include "preview/PictureCanvas.h"

namespace countersign::ui {

/// A document's pages, or a picture, as pixels that the inspector drew.
class PicturePreview : public PagedView {
public:
    enum class Parts : std::uint8_t { AsSent, HiddenToo };

    PicturePreview(Link& link, Parts parts, PictureCanvas* canvas = new PictureCanvas);

    void display(const Subject& subject) override;
    void goTo(const Finding& finding) override;
    static PictureRequest requestFor(const Subject& subject, int page, Parts parts);

private:
    int pageCount() const override { return m_pageCount; }
    void load(int page) override;

    void pin(const Findings& findings, const std::vector<QRectF>& found);

    PictureCanvas* m_canvas;
    Parts m_parts;
    int m_pageCount = 0;
    std::optional<Finding> m_destination;
};

} // namespace countersign::ui
