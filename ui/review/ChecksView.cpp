#include "review/ChecksView.h"

#include "base/Text.h"
#include "base/Units.h"
#include "common/Wording.h"

#include <QPushButton>
#include <QRegularExpression>
#include <QToolButton>
#include <QVBoxLayout>

namespace countersign::ui {
namespace {

constexpr qsizetype kShownPerCode = 3;
constexpr int kWidestJump = 240;

struct CheckName {
    const char* family;
    const char* passed;

    bool covers(const Finding& finding) const
    {
        if (qstrcmp(family, "active") == 0)
            return finding.code.startsWith(family) && finding.code != "active.formula";
        return finding.code.startsWith(family) || QString(family).startsWith(finding.code);
    }
};

constexpr auto kCheckNames
    = std::to_array<CheckName>({{"type", "Content matches its type"},
                                {"size", "Within the size limit"},
                                {"schema.columns", "Only the declared columns"},
                                {"schema.value", "Every value is valid"},
                                {"schema.key", "No repeated keys"},
                                {"schema.source", "Values come from their sources"},
                                {"active.formula", "No spreadsheet formulas"},
                                {"active", "No macros or scripts"},
                                {"hidden", "Nothing hidden was found"},
                                {"link", "No outside links"},
                                {"leak.confidential", "No confidential or removed values"},
                                {"leak.secret", "No keys or tokens of known forms"},
                                {"leak.secret.stored", "None of the stored secrets"}});

} // namespace

ChecksView::ChecksView()
{
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
}

void ChecksView::display(const Review& review)
{
    const QJsonArray identity{review.artifact["findings"], review.artifact["checks"],
                              review.artifact["state"] == "checking"};
    const bool isChecking = review.artifact["state"] == "checking";
    if (std::exchange(m_shown, identity) != identity) {
        qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
        isChecking ? addProgress() : addResults(review);
    }
    if (isChecking) {
        const Progress progress = Progress::fromJson(review.artifact["progress"].toObject());
        m_doing->display(visible(progress.describe()) + u'…', Tone::Muted);
        m_bar->setMaximum(progress.percent() < 0 ? 0 : 100);
        m_bar->setValue(progress.percent());
    }
}

void ChecksView::addProgress()
{
    m_doing = named(new Paragraph, "doing", "What the checks are doing");
    m_bar = named(new QProgressBar, "progress", "Progress of the checks");
    m_bar->setTextVisible(false);
    auto* stop
        = named(new QPushButton("Stop checking"), "stopChecking", "Stop checking, and quarantine the file");
    connect(stop, &QPushButton::clicked, this, &ChecksView::stopWanted);
    for (QWidget* part : std::initializer_list<QWidget*>{m_doing, m_bar, stop})
        layout()->addWidget(part);
}

void ChecksView::addResults(const Review& review)
{
    QMap<QString, qsizetype> counts;
    QStringList curtailed;
    for (const Finding& finding : review.findings) {
        if (++counts[finding.code] <= (finding.severity == Severity::Blocking ? kShownPerCode : 1))
            addFinding(finding);
        else if (!curtailed.contains(finding.code))
            curtailed.append(finding.code);
    }
    if (!curtailed.isEmpty())
        layout()->addWidget(new Paragraph(
            QString("The Findings tab has more of %1.").arg(visible(curtailed.join(", "))), Tone::Muted));
    const Inspection inspection = Inspection::fromJson(review.artifact);
    for (const CheckName& check : kCheckNames) {
        const auto isOfFamily = [&](const Finding& finding) { return check.covers(finding); };
        if (inspection.checks.contains(check.family) && std::ranges::none_of(review.findings, isOfFamily))
            layout()->addWidget(new Paragraph(marked(Tone::Good, check.passed), Tone::Good));
    }
    for (const QString& note : QStringList(inspection.describeScan()) + inspection.notes)
        layout()->addWidget(new Paragraph(visible(note), Tone::Muted));
}

void ChecksView::addFinding(const Finding& finding)
{
    const Tone tone
        = std::array{Tone::Muted, Tone::Warning, Tone::Bad}.at(static_cast<size_t>(finding.severity));
    layout()->addWidget(new Paragraph(marked(tone, visible(finding.sentence())), tone));
    const QString place = visible(finding.where + " · " + finding.code);
    if (!finding.hasPlace()) {
        layout()->addWidget(new Paragraph(place, Tone::Muted));
        return;
    }
    auto* jump = named(new QToolButton, "goToRow", "Go to " + place);
    static const QRegularExpression folders(R"re(\A(?:member|sheet) "(?:[^"]*(?:/| › ))?([^"]*)")re");
    jump->setToolTip(plainToolTip(place));
    jump->setText(fontMetrics()
                      .elidedText("Go to " + visible(finding.where).replace(folders, "\\1"), Qt::ElideMiddle,
                                  kWidestJump)
                      .replace('&', "&&"));
    connect(jump, &QToolButton::clicked, this, [this, finding] { emit findingChosen(finding); });
    layout()->addWidget(jump);
}

} // namespace countersign::ui
