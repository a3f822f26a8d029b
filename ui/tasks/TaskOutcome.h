#pragma once

#include "api/Tasks.h"
#include "connection/Link.h"
#include "widgets/Target.h"

#include <QWidget>

namespace countersign::ui {

class Banner;
class Card;
class CommandAction;
class Facts;
class MoreFacts;
class Paragraph;
class RefusalOffer;
class TextView;

/// What came of a task: why it failed, the files that it made, and what it printed.
class TaskOutcome : public QWidget {
    Q_OBJECT

public:
    /// `newVersion` is offered beside a file that was returned to this person, which becomes its data.
    TaskOutcome(Link& link, CommandAction* newVersion);

    void display(const TaskView& task);
    RefusalOffer* refusal() const { return m_refusal; }

signals:
    void wanted(const countersign::ui::Target& target);

private:
    void showFailure(const TaskView& task);
    void showReturn(const TaskView& task);
    void showFiles(const TaskView& task);
    QWidget* makeFileRow(const ArtifactView& file);
    std::pair<QString, Target> wayTo(const ArtifactView& file) const;

    Link& m_link;
    CommandAction* m_newVersion;
    Banner* m_failure;
    RefusalOffer* m_refusal;
    Facts* m_return;
    Card* m_returnCard;
    QWidget* m_files;
    Paragraph* m_aboutFiles;
    Card* m_printedCard;
    TextView* m_printed;
    MoreFacts* m_details;
    QStringList m_shownFiles; ///< All that their rows say.
    TaskId m_failedTask;
    std::stop_source m_job;
};

} // namespace countersign::ui
