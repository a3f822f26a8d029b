#include "widgets/EmptyState.h"

#include "base/Text.h"
#include "theme/Painting.h"
#include "widgets/Layouts.h"
#include "widgets/Paragraph.h"

#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QVBoxLayout>

namespace countersign::ui {

EmptyState::EmptyState(QWidget* parent)
    : QWidget(parent)
    , m_title(heading({}))
    , m_explanation(plainLabel({}))
    , m_button(named(new QPushButton, "emptyAction", {}))
{
    setObjectName("empty");
    m_badge->setFixedSize(dp(44), dp(44));
    m_title->setAlignment(Qt::AlignCenter);
    m_explanation->setAlignment(Qt::AlignCenter);
    m_title->setWordWrap(true);
    m_explanation->setWordWrap(true);
    m_explanation->setForegroundRole(QPalette::PlaceholderText);
    auto* column = new QVBoxLayout;
    column->addStretch(2);
    column->addWidget(m_badge, 0, Qt::AlignHCenter);
    column->addWidget(m_title);
    column->addWidget(m_explanation);
    column->addSpacing(dp(4));
    column->addWidget(m_button, 0, Qt::AlignHCenter);
    column->addStretch(3);
    column->setContentsMargins({});
    auto* middle = new QWidget;
    middle->setLayout(column);
    middle->setMaximumWidth(dp(400));
    (new QHBoxLayout(this))->addWidget(middle);
    padded(this, {20, 12, 20, 12});
    m_badge->hide();
    m_button->hide();
    connect(m_button, &QPushButton::clicked, this, [this] { m_act(); });
}

void EmptyState::display(const QString& title, const QString& explanation, std::optional<Icon> icon)
{
    m_title->setText(visible(title));
    m_title->setHidden(title.isEmpty());
    m_explanation->setText(visibleLines(explanation));
    m_explanation->setHidden(explanation.isEmpty());
    m_icon = icon ? iconOf(*icon) : QIcon();
    m_badge->setVisible(icon.has_value());
    update();
}

void EmptyState::offer(const QString& text, std::function<void()> act)
{
    m_act = std::move(act);
    m_button->setText(text);
    m_button->setHidden(text.isEmpty());
}

void EmptyState::paintEvent(QPaintEvent*)
{
    if (m_icon.isNull())
        return;
    QPainter painter(this);
    const QRect badge(m_badge->mapTo(this, QPoint()), m_badge->size());
    paintBox(&painter, badge, badge.width() / 2, colours().hover);
    m_icon.paint(&painter, badge.adjusted(dp(12), dp(12), -dp(12), -dp(12)));
}

} // namespace countersign::ui
