#pragma once

#include "theme/Theme.h"
#include "widgets/Target.h"

#include <QTimer>
#include <QWidget>

class QPushButton;

namespace countersign::ui {

class Paragraph;

/// News that floats over the foot of its parent, and moves nothing. Good news passes, and a failure stays
/// until it is dismissed.
class Toast : public QWidget {
    Q_OBJECT

public:
    explicit Toast(QWidget* parent);

    void display(const QString& text, Tone tone, const std::optional<Target>& result = {});

signals:
    void wanted(const countersign::ui::Target& target);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void settle();

    Paragraph* m_text;
    QPushButton* m_show;
    QAction* m_follow;
    Target m_result;
    Tone m_tone = Tone::Plain;
    QTimer m_passing;
};

} // namespace countersign::ui
