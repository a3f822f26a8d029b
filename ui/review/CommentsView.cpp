#include "review/CommentsView.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "theme/ButtonLook.h"
#include "widgets/Card.h"
#include "widgets/Label.h"
#include "widgets/Layouts.h"
#include "widgets/Paragraph.h"

#include <QPushButton>
#include <QVBoxLayout>

namespace countersign::ui {

CommentsView::CommentsView(const Link& link)
    : m_link(link)
{
    named(this, "comments", Tr::tr("Comments"));
    setProperty("isVerbatim", true);
    (new QVBoxLayout(this))->setContentsMargins({});
}

void CommentsView::display(const Review& review)
{
    if (review.id() == m_review.id() && review.artifact.decisions == m_review.artifact.decisions
        && review.earlierVersions == m_review.earlierVersions)
        return;
    m_review = review;
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    addReturns(orEmpty(review.artifact.decisions), Tr::tr("Returned by %1"), true);
    for (const EarlierFile& earlier : review.earlierVersions) {
        if (earlier.id == review.artifact.supersedes)
            addReturns(earlier.decisions, Tr::tr("%1 returned its last version"), false);
    }
    setVisible(layout()->count() > 0);
}

void CommentsView::addReturns(const std::vector<DecisionView>& decisions, const QString& title,
                              bool isOfThisFile)
{
    for (const DecisionView& decision : decisions) {
        if (decision.action != Action::Return)
            continue;
        auto* card = new Card(title.arg(m_link.displayName(decision.signer)));
        card->body()->addWidget(new Paragraph(visible(decision.reason)));
        for (const RowComment& comment : decision.comments)
            card->body()->addWidget(columnOf(
                {rowOf({placeOf(comment, isOfThisFile), nullptr}), new Paragraph(visible(comment.text))}, 0));
        layout()->addWidget(card);
    }
}

QWidget* CommentsView::placeOf(const RowComment& comment, bool isOfThisFile)
{
    const QString where = capitalised(visible(comment.where.left(40)));
    if (!isOfThisFile) // Its rows may have moved since.
        return new Label(where, TextStyle::SmallMedium, Tone::Muted);
    auto* jump = named(new QPushButton(QString(where).replace('&', "&&")), "goToComment",
                       Tr::tr("Go to %1").arg(where));
    connect(jump, &QPushButton::clicked, this,
            [this, comment] { emit placeChosen({.row = comment.row, .table = comment.table}); });
    return styled(jump, ButtonLook::Link);
}

} // namespace countersign::ui
