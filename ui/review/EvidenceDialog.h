#pragma once

#include "api/Tasks.h"
#include "preview/Preview.h"
#include "widgets/NoteView.h"

#include <QDialog>

class QTabWidget;

namespace countersign::ui {

class PictureCanvas;

/// Where one row of a report came from: the page that it cites, the input's row, the code, and what the
/// requester was given.
class EvidenceDialog : public QDialog {
public:
    EvidenceDialog(Link& link, QWidget* parent, const Review& review, const RowPlace& place);

private:
    struct Found;
    static Result<Found> fetch(Client& client, const ArtifactId& id, const RowPlace& place);
    void display(const Found& found);
    void drawPage();

    Link& m_link;
    RowInView m_row;
    QTabWidget* m_tabs;
    NoteView* m_notes;
    Banner* m_whyNoSnapshot = new Banner;
    Banner* m_drawing = new Banner;
    PictureCanvas* m_page;
    Preview* m_snapshot;
    TextView* m_code;
    TextView* m_shared;
};

} // namespace countersign::ui
