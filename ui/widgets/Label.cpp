#include "widgets/Label.h"

#include "base/Text.h"
#include "theme/Painting.h"
#include "theme/Wording.h"

#include <QEvent>
#include <QPainter>

namespace countersign::ui {

Label::Label(const QString& text, TextStyle style, Tone tone)
    : m_style(style)
    , m_tone(tone)
{
    setTextFormat(Qt::PlainText);
    setFont(fontOf(style));
    display(text);
}

void Label::display(const QString& text, std::optional<Tone> tone)
{
    m_tone = tone.value_or(m_tone);
    setText(inReadingOrder(visible(text)));
    update();
}

QSize Label::minimumSizeHint() const
{
    return sizeHint().boundedTo({dp(40), QWIDGETSIZE_MAX});
}

bool Label::event(QEvent* event)
{
    if (event->type() == QEvent::ToolTip)
        setToolTip(plainToolTip(sizeHint().width() > width() ? text() : QString()));
    return QLabel::event(event);
}

void Label::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    // A label's measure can be a fraction short of its text.
    paintText(&painter, contentsRect().adjusted(0, 0, sizeHint().width() > width() ? 0 : 1, 0), text(),
              m_style, colourOf(m_tone), alignment() & Qt::AlignHorizontal_Mask);
}

Chip::Chip(const QString& text, Tone tone)
    : Label(text, TextStyle::SmallMedium, tone)
{
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
}

QSize Chip::sizeHint() const
{
    return text().isEmpty() ? QSize(0, 0) : sizeOfChip(marked(tone(), text()));
}

void Chip::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    paintChip(&painter, rect(), text().isEmpty() ? QString() : marked(tone(), text()), tone());
}

Label* sectionLabel(const QString& text)
{
    return new Label(text, TextStyle::Section, Tone::Muted);
}

} // namespace countersign::ui
