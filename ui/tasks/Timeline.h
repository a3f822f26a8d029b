#pragma once

#include "api/Tasks.h"
#include "widgets/RecordView.h"

class QStackedWidget;

namespace countersign::ui {

class Facts;
class MoreFacts;
class Preview;
class RefusalOffer;
class TextView;

/// Each call, request and refusal of one task, to step through, with what the chosen one kept.
class Timeline : public QWidget {
public:
    explicit Timeline(Link& link);

    void follow(const TaskId& taskId);
    RefusalOffer* refusal() const { return m_refusal; }

private:
    void fetchStep();
    void display(const StepView& step);
    void displayFacts(const StepView& step);

    Link& m_link;
    RecordList<ListSteps>* m_steps;
    RefusalOffer* m_refusal;
    Facts* m_facts;
    MoreFacts* m_details;
    EmptyState* m_nothingKept;
    Preview* m_preview;
    TextView* m_code; ///< These two are for a session's calls.
    TextView* m_printed;
    QStackedWidget* m_outcome;
    QStackedWidget* m_about; ///< The facts, or the code.
    QWidget* m_chosen; ///< All that is about one step.
    QAction* m_ask;
    StepId m_stepId;
    std::stop_source m_job;
};

} // namespace countersign::ui
