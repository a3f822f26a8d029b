#pragma once

#include <QKeySequence>

#include <cstdint>

class QAbstractButton;
class QWidget;

namespace countersign::ui {

enum class ButtonLook : std::uint8_t {
    Outlined,
    Filled, ///< What a screen is for. A screen has one at most.
    Grave, ///< The same, for what destroys or stops something.
    Small, ///< Within a row or a card.
    Quiet, ///< No outline until the pointer is over it.
    Link, ///< Its words alone, in line with the text around it.
    Place, ///< An entry of the sidebar.
    Pill, ///< A filter, which is on while it is checked.
};

constexpr bool isFilled(ButtonLook look)
{
    return look == ButtonLook::Filled || look == ButtonLook::Grave;
}

void setLook(QAbstractButton* button, ButtonLook look);
ButtonLook lookOf(const QWidget* button);

/// A few dim letters after a button's words: its keys, or how much waits behind it.
void setHint(QAbstractButton* button, const QString& hint);
QString hintOf(const QWidget* button);
/// "Ctrl ↵".
QString describeKeys(const QKeySequence& keys);

template <class Button>
Button* styled(Button* button, ButtonLook look)
{
    setLook(button, look);
    return button;
}

} // namespace countersign::ui
