#pragma once

#include "connection/Link.h"
#include "operations/Review.h"

#include <QPointer>
#include <QWidget>

class QProgressBar;
class QScrollArea;

namespace countersign::ui {

class Paragraph;

/// Beside the file: reviewers' comments, a numbered card for each finding that matters, and one line for what
/// passed. With none of the first two it is hidden.
class FindingsRail : public QWidget {
    Q_OBJECT

public:
    /// `comments` hides itself while it has none.
    FindingsRail(const Link& link, QWidget* comments);

    void display(const Review& review);
    bool hasCards() const { return m_hasCards; }
    /// Marks a finding's card, and scrolls to it. Findings are numbered from 1.
    void pointAt(qint64 number);

signals:
    void findingChosen(qint64 number);
    void removalWanted(qint64 number);
    void exceptionWanted(qint64 number);
    void stopWanted();
    void pinWanted(const countersign::ProvenField& field);
    void checksWanted();
    void allFindingsWanted();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void addCards(const Review& review);
    void addCard(const Review& review, qint64 number);
    void addPinOffer(const ProvenField& field);
    void addLink(const QString& text, const QString& name, void (FindingsRail::*wanted)());
    void addProgress();

    const Link& m_link;
    QWidget* m_comments;
    QWidget* m_cards;
    QScrollArea* m_area;
    bool m_hasCards = false;
    std::optional<std::tuple<ArtifactId, Findings, ArtifactState, bool>> m_shown;
    QPointer<QProgressBar> m_bar;
    QPointer<Paragraph> m_doing;
};

} // namespace countersign::ui
