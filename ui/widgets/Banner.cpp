#include "widgets/Banner.h"

#include "theme/ButtonLook.h"
#include "theme/Painting.h"
#include "theme/Wording.h"
#include "widgets/CommandAction.h"

#include <QAccessible>
#include <QAccessibleEvent>
#include <QHBoxLayout>
#include <QPainter>
#include <QPushButton>

namespace countersign::ui {

Banner::Banner(const QString& buttonText, const QKeySequence& shortcut)
{
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(dp(12), dp(8), dp(8), dp(8));
    layout->addWidget(m_text, 1, Qt::AlignVCenter);
    if (!buttonText.isEmpty()) {
        m_button = styled(new QPushButton(buttonText), ButtonLook::Small);
        layout->addWidget(m_button, 0, Qt::AlignVCenter);
        m_button->setToolTip(plainToolTip(shortcut.toString(QKeySequence::NativeText)));
        addShortcut(m_button, buttonText, shortcut, [this] { m_button->click(); });
        connect(m_button, &QPushButton::clicked, this, &Banner::clicked);
    }
    hide();
}

void Banner::display(const QString& text, Tone tone)
{
    m_tone = tone;
    m_text->display(text.isEmpty() ? text : marked(tone, text));
    setAccessibleName(text);
    setHidden(text.isEmpty());
    update();
    if (!text.isEmpty()) {
        QAccessibleEvent alert(this, QAccessible::Alert);
        QAccessible::updateAccessibility(&alert);
    }
}

void Banner::displayLines(const QString& lines, Tone tone)
{
    display(lines, tone);
    m_text->display(lines);
}

void Banner::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    paintBox(&painter, contentsRect(), kControlRadius, washOf(m_tone));
}

} // namespace countersign::ui
