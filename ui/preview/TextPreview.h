#pragma once

#include "preview/LineView.h"
#include "preview/PagedView.h"

namespace countersign::ui {

/// A document's words with what is hidden marked, or a file's source in colour.
class TextPreview : public PagedView {
public:
    explicit TextPreview(Link& link, LineView* lines = new LineView("text", Tr::tr("The file's text")));

    void display(const Subject& subject) override;
    void goTo(const Finding& finding) override;
    static PageRequest requestFor(const Subject& subject, int part);

private:
    int pageCount() const override;
    void load(int page) override;

    LineView* m_lines;
    qint64 m_wantedLine = -1;
};

/// Any file's bytes.
class HexPreview : public PagedView {
public:
    explicit HexPreview(Link& link, LineView* lines = new LineView("hex", Tr::tr("The file's bytes")));

    /// Nobody is expected to read every byte.
    QString caveat() const override { return {}; }

private:
    int pageCount() const override;
    void load(int page) override;

    LineView* m_lines;
};

} // namespace countersign::ui
