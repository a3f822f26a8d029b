#pragma once

#include "api/Connectors.h"
#include "widgets/WorkDialog.h"

namespace countersign::ui {

class TextView;

/// A tool as it was accepted, beside what its server says of it now. It accepts only what it has shown.
class ToolChangeDialog : public WorkDialog {
public:
    ToolChangeDialog(Link& link, QWidget* parent, const QString& changeId);

private:
    Result<Work> work() const override;
    void display(const ToolChange& change);

    Paragraph* m_consequence;
    TextView* m_before;
    TextView* m_after;
    std::optional<ToolChange> m_change;
};

} // namespace countersign::ui
