#pragma once

#include "search/Choices.h"

#include <QWidget>

class QKeyEvent;
class QLineEdit;

namespace countersign::ui {

class ChoiceList;
class EmptyState;
class Label;

/// One field that finds any record and starts any command. It lies over the whole of its parent, and keeps
/// every key from what is beneath.
class Palette : public QWidget {
    Q_OBJECT

public:
    Palette(Link& link, QWidget* parent);

    void open(Choices commands);

signals:
    void wanted(const countersign::ui::Target& target);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    bool takeKey(const QKeyEvent& key);
    void retype();
    void search();
    void showChoices(bool keepsCurrent);
    void choose();
    void dismiss();
    void settle();

    Link& m_link;
    QWidget* m_card;
    QLineEdit* m_field;
    ChoiceList* m_list;
    EmptyState* m_empty;
    Label* m_hints;
    QPointer<QWidget> m_focusBefore;
    Choices m_commands;
    Result<SearchHits> m_found;
    std::optional<HitKind> m_onlyKind;
    qint64 m_asked = 0; ///< Counts what was wanted, so that an answer to earlier words is known.
    bool m_isSearching = false;
    bool m_hasMoved = false; ///< Since the last letter, so that the current line is the person's own choice.
    bool m_choosesWhenFound = false; ///< Enter came before the answer.
};

} // namespace countersign::ui
