#pragma once

#include <QWidget>

#include <vector>

namespace countersign::ui {

/// Names and their values, in two columns. A fact with no value is left out.
class Facts : public QWidget {
public:
    using List = std::vector<std::pair<QString, QString>>;

    Facts();
    void display(const List& facts);

private:
    List m_facts;
};

/// A column that scrolls if it must, for the evidence beside a screen's main view.
QWidget* scrollingColumn(const QList<QWidget*>& parts);

} // namespace countersign::ui
