#pragma once

#include "preview/RowGrid.h"
#include "preview/RowMarks.h"

class QLineEdit;

namespace countersign::ui {

/// Lets the rows of a grid be accepted, queried and skipped, each by one key.
class RowMarker : public QObject {
public:
    /// With Qt::WindowShortcut, its letters work wherever nothing is being typed.
    RowMarker(RowGrid* grid, RowMarks& marks, Qt::ShortcutContext context);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void choose(RowChoice choice);
    void moveOn(int from);
    void undo();
    void askForNote(const MarkedRows& queries, int row);
    void placeNote();
    bool keepNote();
    void closeNote();
    void updateCommands();

    RowGrid* m_grid;
    RowMarks& m_marks;
    QLineEdit* m_note;
    std::vector<std::pair<QAction*, RowChoice>> m_choices;
    QAction* m_undo;
    MarkedRows m_queries; ///< Those whose note is being typed.
    ArtifactId m_queriedFile;
    int m_noteRow = 0;
};

} // namespace countersign::ui
