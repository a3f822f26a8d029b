#pragma once

#include "api/ArtifactView.h"
#include "api/Tasks.h"
#include "connection/Link.h"
#include "preview/Subject.h"

#include <QCache>
#include <QTimer>
#include <QWidget>

class QPushButton;

namespace countersign::ui {

class EvidenceSide;

/// What the current row of a report was held to: its source as it looked, beside the input's row.
class EvidencePane : public QWidget {
    Q_OBJECT

public:
    explicit EvidencePane(Link& link);

    /// It is hidden for a file whose rows were held to nothing, and while no row is current.
    void display(const ArtifactView& artifact);
    void follow(const std::optional<RowPlace>& place);

signals:
    void wholeSourceWanted();

private:
    bool isCurrent(const RowInView& row) const;
    void fetch();
    void draw();
    void present(const RowEvidence& evidence);
    void clear(const QString& why, Tone tone);

    Link& m_link;
    QPushButton* m_whole;
    EvidenceSide* m_theirs;
    EvidenceSide* m_ours;
    bool m_hasEvidence = false;
    RowInView m_row{.row = -1};
    bool m_isFetching = false; ///< So that holding an arrow key down asks for one row at a time.
    QCache<qint64, Picture> m_pictures;
    QTimer m_settle; ///< A page is drawn, or the pane hidden, only once the reader has paused.
    std::stop_source m_drawing;
};

} // namespace countersign::ui
