#include "widgets/Card.h"

#include "base/Text.h"
#include "theme/ButtonPainting.h"
#include "theme/Painting.h"
#include "theme/Wording.h"
#include "widgets/Layouts.h"
#include "widgets/Paragraph.h"

#include <QBoxLayout>
#include <QPainter>
#include <QProgressBar>
#include <QStyleOption>

namespace countersign::ui {

Card::Card(const QString& title, QWidget* aside)
    : m_body(new QVBoxLayout(this))
{
    m_body->setContentsMargins(dp(16), dp(12), dp(16), dp(12));
    m_body->setSpacing(dp(8));
    if (!title.isEmpty())
        m_body->addWidget(rowOf({new Label(title, TextStyle::Strong), nullptr, aside}));
}

void Card::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    paintBox(&painter, rect(), kCardRadius, colours().page, colours().line);
}

StatCard::StatCard(const QString& objectName)
{
    setObjectName(objectName);
    setAttribute(Qt::WA_Hover);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

void StatCard::display(const QString& figure, const QString& caption, Tone tone)
{
    m_figure = inReadingOrder(visible(figure));
    m_caption = inReadingOrder(visible(caption));
    m_tone = tone;
    const QString whole = m_figure + ' ' + m_caption;
    setText(QString(whole).replace('&', "&&"));
    setAccessibleName(whole);
    setToolTip(plainToolTip(whole));
    update();
}

QSize StatCard::sizeHint() const
{
    return {dp(200), dp(64)};
}

QSize StatCard::minimumSizeHint() const
{
    return {dp(100), dp(64)};
}

void StatCard::paintEvent(QPaintEvent*)
{
    QStyleOption option;
    option.initFrom(this);
    QPainter painter(this);
    paintBox(&painter, rect(), kCardRadius, underMouse() ? colours().side : colours().page, colours().line);
    const int room = width() - dp(24);
    paintText(&painter, {dp(13), dp(10), room, dp(24)}, m_figure, TextStyle::Title, colourOf(m_tone));
    paintText(&painter, {dp(13), dp(35), room, dp(20)}, m_caption, TextStyle::Body, colours().dim);
    if (showsFocus(option))
        paintFocusRing(&painter, rect(), kCardRadius);
}

QWidget* cardRow(const QString& title, const QString& detail, QWidget* end)
{
    QWidget* words = columnOf(
        {new Label(title, TextStyle::Medium), new Label(detail, TextStyle::Small, Tone::Muted)}, 1);
    return columnOf({divider(), rowOf({words, nullptr, end})}, 10);
}

QWidget* divider(Qt::Orientation orientation)
{
    auto* line = new QWidget;
    line->setBackgroundRole(QPalette::Mid);
    line->setAutoFillBackground(true);
    orientation == Qt::Horizontal ? line->setFixedHeight(1) : line->setFixedWidth(1);
    return line;
}

QProgressBar* progressLine(const QString& spokenName)
{
    auto* line = named(new QProgressBar, "progress", spokenName);
    line->setRange(0, 0);
    line->setFixedHeight(dp(4));
    line->setTextVisible(false);
    return line;
}

QWidget* tinted(QWidget* widget)
{
    widget->setBackgroundRole(QPalette::AlternateBase);
    widget->setAutoFillBackground(true);
    return widget;
}

} // namespace countersign::ui
