#include "widgets/Toast.h"

#include "base/Time.h"
#include "base/Tr.h"
#include "theme/ButtonLook.h"
#include "theme/Painting.h"
#include "widgets/CommandAction.h"
#include "widgets/Layouts.h"
#include "widgets/Paragraph.h"

#include <QAccessible>
#include <QEvent>
#include <QHBoxLayout>
#include <QPainter>
#include <QPushButton>

namespace countersign::ui {

constexpr auto kToastStays = 8s;
constexpr int kToastShadow = 6;

Toast::Toast(QWidget* parent)
    : QWidget(parent)
    , m_text(new Paragraph)
    , m_show(styled(named(new QPushButton(Tr::tr("Show")), "showResult", Tr::tr("Show the result")),
                    ButtonLook::Link))
    , m_follow(addShortcut(this, Tr::tr("Show the result"), Qt::Key_F9, [this] { m_show->click(); }))
{
    setObjectName("notice");
    auto* dismiss = styled(named(new QPushButton(iconOf(Icon::Reject), {}), "dismiss", Tr::tr("Dismiss")),
                           ButtonLook::Quiet);
    setHint(m_show, describeKeys(m_follow->shortcut()));
    auto* layout = new QHBoxLayout(this);
    layout->addWidget(m_text, 1, Qt::AlignVCenter);
    layout->addWidget(m_show);
    layout->addWidget(dismiss);
    padded(this, QMargins(16, 6, 6, 6) + kToastShadow);
    m_show->setFocusPolicy(Qt::NoFocus);
    dismiss->setFocusPolicy(Qt::NoFocus);

    addShortcut(this, Tr::tr("Dismiss"), Qt::SHIFT | Qt::Key_Escape, [this] { hide(); });
    connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
    connect(m_show, &QPushButton::clicked, this, [this] {
        hide();
        emit wanted(m_result);
    });
    m_passing.setInterval(kToastStays);
    connect(&m_passing, &QTimer::timeout, this, [this] {
        if (underMouse())
            return;
        m_passing.stop();
        hide();
    });
    parent->installEventFilter(this);
    hide();
}

void Toast::display(const QString& text, Tone tone, const std::optional<Target>& result)
{
    m_tone = tone;
    m_result = result.value_or(Target());
    m_text->display(marked(tone, text));
    m_show->setVisible(result.has_value());
    m_follow->setEnabled(result.has_value());
    setAccessibleName(text);
    setHidden(text.isEmpty());
    settle();
    update();
    tone == Tone::Bad || tone == Tone::Warning ? m_passing.stop() : m_passing.start();
    QAccessibleEvent alert(this, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

void Toast::settle()
{
    layout()->invalidate();
    const QSize room = parentWidget()->size();
    const int wide = std::min(sizeHint().width(), room.width());
    const int tall = std::min(heightForWidth(wide), room.height());
    setGeometry((room.width() - wide) / 2, room.height() - tall - dp(12), wide, tall);
    raise();
}

bool Toast::eventFilter(QObject*, QEvent* event)
{
    if (event->type() == QEvent::Resize && isVisible())
        settle();
    return false;
}

void Toast::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    const int shadow = dp(kToastShadow);
    for (int inset = 0; inset < shadow; ++inset)
        paintBox(&painter, rect().adjusted(inset, inset + 2, -inset, -inset), kCardRadius + shadow - inset,
                 QColor(0, 0, 0, 7));
    const bool isCalm = m_tone == Tone::Plain || m_tone == Tone::Muted;
    paintBox(&painter, rect().adjusted(shadow, shadow, -shadow, -shadow), kCardRadius,
             isCalm ? colours().side : washOf(m_tone), blend(colours().line, colourOf(m_tone), 0.25F));
}

} // namespace countersign::ui
