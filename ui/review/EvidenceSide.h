#pragma once

#include "findings/PreviewContent.h"
#include "review/ExcerptView.h"
#include "theme/Theme.h"

class QStackedWidget;

namespace countersign::ui {

class Label;
class Paragraph;

/// One half of a row's evidence: what it is and where it stands, over a card that shows it.
class EvidenceSide : public QWidget {
public:
    /// `name` begins the object names of its parts. `control` goes at the end of its title's line.
    EvidenceSide(const QString& name, ExcerptView::Form form, QWidget* control = nullptr);

    void setTitle(const QString& title, const QString& place);
    void forgetPlace();
    /// Words in the card, above whatever else it shows.
    void remark(const QString& words, Tone tone);
    /// With none, the card has only the remark.
    void showRecord(const std::optional<Excerpt>& excerpt);
    void showPicture(const Picture& picture);

private:
    class Passage;

    Label* m_title;
    Label* m_place;
    Paragraph* m_remark;
    QWidget* m_remarkRow;
    ExcerptView* m_record;
    Passage* m_picture;
    QStackedWidget* m_content;
};

} // namespace countersign::ui
