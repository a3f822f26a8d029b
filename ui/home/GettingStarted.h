#pragma once

#include "api/Overview.h"
#include "connection/Link.h"
#include "home/RowList.h"
#include "widgets/Card.h"
#include "widgets/Screen.h"

class QPushButton;

namespace countersign::ui {

/// Leads an analyst to their first delivered file. Each step is ticked by what has really happened. Once all
/// are, it is shown one last time.
class GettingStarted : public Card {
public:
    /// `screen` is told where its buttons lead.
    GettingStarted(Link& link, Screen* screen);

    void display(const Overview& overview);
    /// The button of the step that is due, if there is one.
    QWidget* nextStep() const;

protected:
    void hideEvent(QHideEvent* event) override;

private:
    GettingStarted(Link& link, Screen* screen, QPushButton* dismiss);

    std::vector<RowList::Entry> stepsOf(const Overview& overview);
    std::function<void()> goTo(const Target& target) const;
    /// In which this person could both run the sample and approve its report.
    QString sampleTenant() const;
    void offerSample();

    Link& m_link;
    Screen* m_screen;
    RowList* m_steps;
    bool m_isFinished = false;
};

} // namespace countersign::ui
