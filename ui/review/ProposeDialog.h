#pragma once

#include "operations/Marks.h"
#include "widgets/WorkDialog.h"

class QComboBox;

namespace countersign::ui {

/// Makes a change set of the rows of a report that this person has accepted.
class ProposeDialog : public WorkDialog {
    Q_OBJECT

public:
    ProposeDialog(Link& link, QWidget* parent, Review report, MarkSheet marks);

signals:
    void proposed(const countersign::ArtifactView& changes) const;

private:
    const ChangeSetChoice& chosen() const;
    void describe();
    Result<Work> work() const override;

    Review m_report;
    MarkSheet m_marks;
    QComboBox* m_changeSet;
    Paragraph* m_sentence;
};

} // namespace countersign::ui
