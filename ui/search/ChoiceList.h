#pragma once

#include "search/Choices.h"

#include <QListWidget>

namespace countersign::ui {

/// The palette's lines, under the names of their groups. It never has the focus, which stays in the field.
class ChoiceList : public QListWidget {
public:
    ChoiceList();

    /// The first that can be chosen becomes current, unless the current one is to stay.
    void display(const Choices& choices, bool keepsCurrent);
    /// None for a group's name.
    const Choice* choiceAt(int row) const;
    /// A single step goes round at either end.
    void step(int lines);
    int heightOfAll() const;

protected:
    void mouseMoveEvent(QMouseEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    QPoint m_pointer;
    std::vector<std::optional<Choice>> m_rows;
};

} // namespace countersign::ui
