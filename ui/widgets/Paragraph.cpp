#include "widgets/Paragraph.h"

#include "base/Text.h"
#include "theme/Wording.h"

#include <QApplication>
#include <QFrame>
#include <QLabel>
#include <QTextDocument>
#include <QTextOption>
#include <QWidget>
#include <QtMath>

namespace countersign::ui {

Paragraph::Paragraph(const QString& text, Tone tone)
{
    setReadOnly(true);
    setFocusPolicy(Qt::ClickFocus);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    viewport()->setAutoFillBackground(false);
    document()->setDocumentMargin(0);
    QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
    display(text, tone);
}

void Paragraph::display(const QString& text, Tone tone)
{
    m_tone = tone;
    if (const QString shown = inReadingOrder(visibleLines(text)); shown != toPlainText())
        setPlainText(shown);
    setAccessibleDescription(toPlainText());
    if (parentWidget() || text.isEmpty()) // Showing one that has no parent yet would open a window.
        setHidden(text.isEmpty());
    updateGeometry();
    viewport()->update();
}

QSize Paragraph::sizeHint() const
{
    const int width
        = std::min(fontMetrics().horizontalAdvance(toPlainText()) + 2, 60 * fontMetrics().averageCharWidth());
    return {width, heightForWidth(width)};
}

QSize Paragraph::minimumSizeHint() const
{
    return {4 * fontMetrics().averageCharWidth(), fontMetrics().height()};
}

int Paragraph::heightForWidth(int width) const
{
    QTextDocument trial(toPlainText());
    trial.setDefaultFont(font());
    trial.setDefaultTextOption(document()->defaultTextOption());
    trial.setDocumentMargin(0);
    trial.setTextWidth(width);
    return qCeil(trial.size().height());
}

void Paragraph::paintEvent(QPaintEvent* event)
{
    // Here, so that the colour follows a change of theme.
    if (const QColor colour = colourOf(m_tone); palette().text().color() != colour) {
        QPalette toned = palette();
        toned.setColor(QPalette::Text, colour);
        setPalette(toned);
    }
    QTextEdit::paintEvent(event);
}

QLabel* plainLabel(const QString& text)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel* heading(const QString& text)
{
    QLabel* label = plainLabel(text);
    label->setFont(fontOf(TextStyle::Strong));
    return label;
}

} // namespace countersign::ui
