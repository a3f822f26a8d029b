#pragma once

#include "connection/Link.h"
#include "operations/Review.h"
#include "preview/Subject.h"

#include <QWidget>

namespace countersign::ui {

class AboutPage;
class ChangesView;
class CommentsView;
class DecisionTable;
class EvidencePane;
class FindingsRail;
class Preview;
class RowGrid;
class RowMarks;
class StatRow;
class TextView;

/// The thing under review, large: its figures, its content with its findings beside it, and what made it.
class ArtifactPane : public QWidget {
    Q_OBJECT

public:
    explicit ArtifactPane(Link& link);

    void display(const Review& review, const std::shared_ptr<KeptAnswers>& kept);
    Preview* preview() const { return m_preview; }
    FindingsRail* rail() const { return m_rail; }
    RowMarks* marks() const { return m_marks; }
    QList<RowGrid*> grids() const;
    /// In the tab that is on show.
    std::optional<RowPlace> currentRow() const;
    /// What the reviewer has not been shown, if anything.
    QString caveat() const;
    void focusContent();

signals:
    void currentRowChanged();
    void rowActivated();

private:
    void addPages();
    void addTables();
    void showStakes();
    void turnTo(QWidget* page);
    void goToFinding(qint64 number);
    void goToNextFinding();
    void fillSeldomUsed();

    Link& m_link;
    StatRow* m_stats;
    Preview* m_preview;
    RowMarks* m_marks;
    DecisionTable* m_toDecide;
    ChangesView* m_changes;
    EvidencePane* m_evidence;
    CommentsView* m_comments;
    FindingsRail* m_rail;
    AboutPage* m_about;
    TextView* m_findings;
    TextView* m_code;
    TextView* m_printed;
    QAction* m_showChanges = nullptr;
    ArtifactView m_file;
    qint64 m_currentFinding = 0;
    TaskId m_fetchedTask;
    std::stop_source m_job;
};

} // namespace countersign::ui
