#pragma once

#include <QScrollArea>

namespace countersign::ui {

/// As tall as what it holds, up to a limit. Past that, it scrolls.
class CappedArea : public QScrollArea {
public:
    /// `content` has a height for each width. `tallest` is for the usual text size.
    CappedArea(QWidget* content, int tallest);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;
    int heightForWidth(int width) const override;

private:
    int m_tallest;
};

} // namespace countersign::ui
