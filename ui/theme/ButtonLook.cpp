#include "theme/ButtonLook.h"

#include "theme/Theme.h"

#include <QAbstractButton>
#include <QVariant>

namespace countersign::ui {

void setLook(QAbstractButton* button, ButtonLook look)
{
    button->setProperty("look", static_cast<int>(look));
    const bool isSmall = look == ButtonLook::Small || look == ButtonLook::Pill;
    button->setFont(fontOf(isSmall ? TextStyle::SmallMedium : TextStyle::Medium));
    if (look == ButtonLook::Link)
        button->setCursor(Qt::PointingHandCursor);
    button->setText(button->text()); // Which has it measured again.
    button->updateGeometry();
    button->update();
}

ButtonLook lookOf(const QWidget* button)
{
    return static_cast<ButtonLook>(button ? button->property("look").toInt() : 0);
}

void setHint(QAbstractButton* button, const QString& hint)
{
    button->setProperty("hint", hint);
    button->setIcon(button->icon()); // Which has it measured again.
}

QString hintOf(const QWidget* button)
{
    return button ? button->property("hint").toString() : QString();
}

QString describeKeys(const QKeySequence& keys)
{
    const QString enter = QKeySequence(Qt::Key_Return).toString(QKeySequence::NativeText);
    return keys.toString(QKeySequence::NativeText).replace(enter, "↵").replace('+', ' ');
}

} // namespace countersign::ui
