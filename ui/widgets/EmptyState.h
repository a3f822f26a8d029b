#pragma once

#include "theme/Icons.h"

#include <QWidget>

#include <functional>

class QLabel;
class QPushButton;

namespace countersign::ui {

/// What stands where there is nothing to show: why, and the button that leads on.
class EmptyState : public QWidget {
public:
    explicit EmptyState(QWidget* parent = nullptr);

    void display(const QString& title, const QString& explanation = {}, std::optional<Icon> icon = {});
    /// With no text, there is no button.
    void offer(const QString& text, std::function<void()> act);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QWidget* m_badge = new QWidget;
    QIcon m_icon;
    QLabel* m_title;
    QLabel* m_explanation;
    QPushButton* m_button;
    std::function<void()> m_act;
};

} // namespace countersign::ui
