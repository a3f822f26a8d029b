#pragma once

#include "api/ArtifactView.h"

#include <QWidget>

class QPushButton;

namespace countersign::ui {

class StatCard;

/// The figures that say whether a report can be signed. Any other file that passed its checks has one line.
class StatRow : public QWidget {
    Q_OBJECT

public:
    StatRow();

    /// `hasFindings` if the rail has cards, and so says what passed.
    void display(const ArtifactView& file, bool hasFindings, const std::optional<Stakes>& stakes);

signals:
    void allRowsWanted();
    void openRowsWanted();
    void checksWanted();

private:
    void fillCards(const ArtifactView& file, qsizetype passed, const std::optional<Stakes>& stakes);

    StatCard* m_proven;
    StatCard* m_needYou;
    StatCard* m_money;
    StatCard* m_checks;
    QWidget* m_cards;
    QPushButton* m_passed;
    QWidget* m_line;
};

} // namespace countersign::ui
