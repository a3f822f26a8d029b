#pragma once

#include "theme/Theme.h"

#include <QTextEdit>

class QLabel;

namespace countersign::ui {

/// A label for text that may be untrusted. It is always plain, shows invisible characters, can be selected,
/// and wraps anywhere rather than hide the end of a long address.
class Paragraph : public QTextEdit {
    Q_OBJECT

public:
    explicit Paragraph(const QString& text = {}, Tone tone = Tone::Plain);

    /// With no text, it takes no room.
    void display(const QString& text, Tone tone = Tone::Plain);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;
    int heightForWidth(int width) const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone m_tone = Tone::Plain;
};

/// For Countersign's own short words.
QLabel* plainLabel(const QString& text);
QLabel* heading(const QString& text);
/// Gives a control the name that tests find it by, and the one that a screen reader speaks.
template <class Widget>
Widget* named(Widget* widget, const QString& objectName, const QString& spokenName)
{
    widget->setObjectName(objectName);
    widget->setAccessibleName(spokenName);
    return widget;
}

} // namespace countersign::ui
