#include "review/ChecksView.h"

#include "base/Json.h"
#include "base/Text.h"
#include "base/Units.h"
#include "common/Paragraph.h"

#include <QToolButton>
#include <QVBoxLayout>

namespace countersign::ui {
namespace {

constexpr qsizetype kShownPerCode = 5;
constexpr int kWidestJump = 240;

struct CheckName {
    const char* family;
    const char* passed;
};

constexpr auto kCheckNames
    = std::to_array<CheckName>({{"type", "Content matches its type"},
                                {"size", "Within the size limit"},
                                {"schema.columns", "Only the declared columns"},
                                {"schema.value", "Every value is valid"},
                                {"schema.key", "No repeated keys"},
                                {"schema.source", "Values come from the inputs"},
                                {"active.formula", "No spreadsheet formulas"},
                                {"active.macro", "No macros"},
                                {"hidden", "Nothing hidden was found"},
                                {"link", "No outside links"},
                                {"leak.confidential", "No confidential or removed values"},
                                {"leak.secret", "No keys or tokens of known forms"}});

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
    if (std::exchange(m_shown, identity) == identity)
        return;
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    if (review.artifact["state"] == "checking") {
        layout()->addWidget(new Paragraph("The checks are running…", Tone::Muted));
        return;
    }

    QMap<QString, qsizetype> counts;
    for (const Finding& finding : review.findings) {
        if (++counts[finding.code] <= kShownPerCode)
            addFinding(finding);
    }
    for (auto count = counts.begin(); count != counts.end(); ++count) {
        if (*count > kShownPerCode)
            layout()->addWidget(new Paragraph(
                QString("There are more of %1. The Findings tab lists them.").arg(visible(count.key())),
                Tone::Muted));
    }

    const QStringList ran = stringsOf(review.artifact["checks"]);
    for (const CheckName& check : kCheckNames) {
        const auto isOfFamily = [&](const Finding& finding) { return finding.code.startsWith(check.family); };
        if (ran.contains(check.family) && std::ranges::none_of(review.findings, isOfFamily))
            layout()->addWidget(new Paragraph(marked(Tone::Good, check.passed), Tone::Good));
    }
    layout()->addWidget(new Paragraph("Not scanned for malware.", Tone::Muted));
}

void ChecksView::addFinding(const Finding& finding)
{
    const Tone tone
        = std::array{Tone::Muted, Tone::Warning, Tone::Bad}.at(static_cast<size_t>(finding.severity));
    layout()->addWidget(new Paragraph(marked(tone, visible(finding.sentence())), tone));
    const QString place = visible(finding.where + " · " + finding.code);
    if (finding.row < 0 && finding.table < 0) {
        layout()->addWidget(new Paragraph(place, Tone::Muted));
        return;
    }
    auto* jump = named(new QToolButton, "goToRow", "Go to " + place);
    jump->setText(fontMetrics()
                      .elidedText("Go to " + visible(finding.where), Qt::ElideMiddle, kWidestJump)
                      .replace('&', "&&"));
    connect(jump, &QToolButton::clicked, this, [this, finding] { emit findingChosen(finding); });
    layout()->addWidget(jump);
}

} // namespace countersign::ui
