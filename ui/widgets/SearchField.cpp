#include "widgets/SearchField.h"

#include "base/Time.h"
#include "widgets/Paragraph.h"

#include <QKeyEvent>
#include <QTimer>

namespace countersign::ui {

SearchField::SearchField(const QString& objectName, const QString& prompt, Icon icon)
{
    named(this, objectName, prompt);
    setPlaceholderText(prompt);
    addAction(iconOf(icon), LeadingPosition);
    setTextMargins(-dp(8), 0, 0, 0); // The icon has a margin of its own.
    auto* pause = new QTimer(this);
    pause->setSingleShot(true);
    pause->setInterval(120ms);
    const auto settle = [this, pause] {
        pause->stop();
        emit settled(text().trimmed());
    };
    connect(this, &QLineEdit::textChanged, pause, qOverload<>(&QTimer::start));
    connect(this, &QLineEdit::returnPressed, this, settle);
    connect(pause, &QTimer::timeout, this, settle);
}

void SearchField::keyPressEvent(QKeyEvent* event)
{
    event->key() == Qt::Key_Escape && !text().isEmpty() ? clear() : QLineEdit::keyPressEvent(event);
}

} // namespace countersign::ui
