#pragma once

#include "client/Review.h"
#include "common/Link.h"

#include <QWidget>

namespace countersign::ui {

class Paragraph;
class Preview;
class TextView;

/// The thing under review, large: its content, all of its findings, and the task that made it.
class ArtifactPane : public QWidget {
public:
    explicit ArtifactPane(Link& link);

    void display(const Review& review);
    void goTo(const Finding& finding);
    QString caveat() const;

private:
    void fetchTask();

    Link& m_link;
    Paragraph* m_title;
    Paragraph* m_summary;

    Preview* m_preview;
    TextView* m_findings;
    TextView* m_code;
    TextView* m_printed;
    QString m_taskId;
    std::stop_source m_job;
};

} // namespace countersign::ui
