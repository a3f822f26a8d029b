#include "review/ArtifactPane.h"

#include "base/Text.h"
#include "base/Units.h"
#include "common/TextView.h"
#include "findings/MediaTypes.h"
#include "preview/Preview.h"

#include <QTabWidget>
#include <QVBoxLayout>

namespace countersign::ui {
namespace {

QString summaryOf(const QJsonObject& artifact)
{
    QStringList parts;
    const Inspection outline = Inspection::fromJson(artifact);
    const std::vector<Table>& tables = outline.tables;
    if (const Table table = tables.empty() ? Table() : tables.front(); tables.size() > 1)
        parts << counted(std::ssize(tables), "sheet");
    else if (table.isText)
        parts << counted(table.rowCount, "line");
    else if (table.width > 0)
        parts << counted(table.rowCount, "row") << counted(table.width, "column");
    if (outline.mediaType == kPdf)
        parts << counted(outline.pageCount, "page");
    if (!outline.members.empty())
        parts << counted(std::ssize(outline.members), "file") + " inside";
    parts << describeSize(artifact["size"].toInteger()) << artifact["saved_as"].toString();
    parts.removeAll(QString());
    return visible(parts.join(" · "));
}

} // namespace

ArtifactPane::ArtifactPane(Link& link)
    : m_link(link)
    , m_title(named(new Paragraph, "title", "File name"))
    , m_summary(named(new Paragraph, "summary", "Summary"))
    , m_preview(new Preview(link))
    , m_findings(new TextView("findings", "Every finding"))
    , m_code(new TextView("code", "The code that ran"))
    , m_printed(new TextView("printed", "What the task printed"))
{
    emphasise(m_title, 1.25);
    setFocusProxy(m_preview);
    m_preview->tabs()->addTab(m_findings, "Findings");
    m_preview->tabs()->addTab(m_code, "Code");
    m_preview->tabs()->addTab(m_printed, "Printed");

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 10, 0, 8);
    layout->setSpacing(3);
    layout->addWidget(m_title);
    layout->addWidget(m_summary);
    layout->addSpacing(6);
    layout->addWidget(m_preview, 1);
    connect(m_preview->tabs(), &QTabWidget::currentChanged, this, &ArtifactPane::fetchTask);
}

void ArtifactPane::display(const Review& review)
{
    m_preview->display(review.artifact);
    m_title->display(visible(review.artifact["name"].toString()));
    m_summary->display(summaryOf(review.artifact), Tone::Muted);

    QStringList findings;
    for (const Finding& finding : review.findings)
        findings.append(QString("%1 · %2 · %3\n%4\n")
                            .arg(nameOf(finding.severity), visible(finding.code), visible(finding.where),
                                 visible(finding.sentence())));
    m_findings->display(findings.join('\n'), "The checks found nothing.");

    if (const QString task = review.artifact["task"].toString(); std::exchange(m_taskId, task) != task) {
        m_job.request_stop();
        m_code->display({}, "Loading…");
        m_printed->display({}, "Loading…");
        fetchTask();
    }
}

void ArtifactPane::goTo(const Finding& finding)
{

    m_preview->goTo(finding);
}

QString ArtifactPane::caveat() const
{
    return m_preview->caveat();
}

void ArtifactPane::fetchTask()
{
    if (m_preview->tabs()->currentWidget() != m_code && m_preview->tabs()->currentWidget() != m_printed)
        return;
    m_job.request_stop();
    m_job = m_link.run(
        this, [id = m_taskId](Session& session) { return session.call("task.get", {{"id", id}}); },
        [this](const Result<QJsonObject>& fetched) {
            const QJsonObject task = fetched.value_or(QJsonObject());
            m_code->display(task["script"].toString(), fetched ? "No code ran." : fetched.error().message);
            m_printed->display(task["stdout"].toString() + task["stderr"].toString(),
                               fetched ? "The task printed nothing." : fetched.error().message);
        });
}

} // namespace countersign::ui
