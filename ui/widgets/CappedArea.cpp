#include "widgets/CappedArea.h"

#include "theme/Theme.h"

namespace countersign::ui {

CappedArea::CappedArea(QWidget* content, int tallest)
    : m_tallest(dp(tallest))
{
    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
}

QSize CappedArea::sizeHint() const
{
    return {dp(400), heightForWidth(width())};
}

QSize CappedArea::minimumSizeHint() const
{
    return {dp(100), fontMetrics().height()};
}

int CappedArea::heightForWidth(int width) const
{
    return std::clamp(widget()->heightForWidth(width), 0, m_tallest);
}

} // namespace countersign::ui
