#pragma once

#include "preview/PagedView.h"
#include "preview/PictureCanvas.h"

namespace countersign::ui {

/// A PDF's pages, or a picture, as pixels that the inspector drew.
class PicturePreview : public PagedView {
public:
    explicit PicturePreview(Link& link, PictureCanvas* canvas = new PictureCanvas);

    void display(const Subject& subject) override;
    void goTo(const Finding& finding) override { turnTo(static_cast<int>(finding.page)); }

private:
    int pageCount() const override { return static_cast<int>(subject().outline.pageCount); }
    void load(int page) override;

    PictureCanvas* m_canvas;
};

} // namespace countersign::ui
