#include "review/CommentsView.h"

#include "base/Json.h"
#include "base/Text.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "widgets/TextDialog.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

#include <algorithm>

namespace countersign::ui {

CommentsView::CommentsView(Preferences& preferences)
    : m_preferences(preferences)
{
    named(this, "comments", Tr::tr("Comments"));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 12);
    column->setSpacing(4);
}

void CommentsView::display(const Review& review)
{
    const bool isSame = review.id() == m_review.id()
                        && review.artifact.decisions == m_review.artifact.decisions
                        && review.earlierVersions == m_review.earlierVersions;
    m_review = review;
    if (review.returnRefusal && review.artifact.state != ArtifactState::Checking)
        m_preferences.remove(key());
    const auto drafts = fromJsonArray<RowComment>(m_preferences.object(key()).value("drafts"));
    if (std::exchange(m_drafts, drafts) != drafts || !isSame)
        fill();
}

void CommentsView::commentOnRow(const RowPlace& place)
{
    const auto isOnIt
        = [=](const RowComment& each) { return each.table == place.table && each.row == place.row; };
    const auto earlier = std::ranges::find_if(m_drafts, isOnIt);
    auto* dialog
        = new TextDialog(parentWidget(), Tr::tr("Comment on row %1").arg(place.number), Tr::tr("Keep"),
                         Tr::tr("The requester reads this once you return the file. It is signed with your "
                                "decision, and kept for good."),
                         earlier == m_drafts.end() ? QString() : earlier->text, RowComment::kMaxChars);
    dialog->ask([=, this, review = m_review, stored = key(),
                 before = m_drafts](const QString& text) -> Result<> {
        std::vector<RowComment> drafts = before;
        std::erase_if(drafts, isOnIt);
        if (!text.isEmpty())
            drafts.push_back(commentOn(review, place.table, place.row, place.number, text));
        if (std::ssize(drafts) > RowComment::kMaxCount)
            return fail(
                ErrorCode::Usage,
                Tr::tr("A return can have %1 at most.").arg(counted(RowComment::kMaxCount, "comment")));
        std::ranges::sort(drafts, {}, [](const RowComment& each) { return std::pair(each.table, each.row); });
        m_preferences.setObject(stored, drafts.empty() ? QJsonObject()
                                                       : QJsonObject{{"drafts", toJsonArray(drafts)}});
        display(Review(m_review));
        return {};
    });
}

void CommentsView::fill()
{
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    addReturns(orEmpty(m_review.artifact.decisions), Tr::tr("Returned by %1"), true);
    for (const EarlierFile& earlier : m_review.earlierVersions) {
        if (earlier.id == m_review.artifact.supersedes)
            addReturns(earlier.decisions, Tr::tr("%1 returned its last version"), false);
    }
    if (!m_drafts.empty())
        layout()->addWidget(heading(Tr::tr("Your comments, not yet sent")));
    for (const RowComment& comment : m_drafts)
        addComment(comment, true);
    setVisible(layout()->count() > 0);
}

void CommentsView::addReturns(const std::vector<DecisionView>& decisions, const QString& title,
                              bool isOfThisFile)
{
    for (const DecisionView& decision : decisions) {
        if (decision.action != Action::Return)
            continue;
        auto* who = new Paragraph(title.arg(decision.signer));
        emphasise(who, 1);
        layout()->addWidget(who);
        layout()->addWidget(new Paragraph(visible(decision.reason)));
        for (const RowComment& comment : decision.comments)
            addComment(comment, isOfThisFile);
    }
}

void CommentsView::addComment(const RowComment& comment, bool isOfThisFile)
{
    const QString where = capitalised(visible(comment.where.left(40)));
    if (!isOfThisFile) { // Its rows may have moved since.
        layout()->addWidget(new Paragraph(Tr::tr("%1: %2").arg(where, visible(comment.text))));
        return;
    }
    auto* jump = named(new QToolButton, "goToComment", Tr::tr("Go to %1").arg(where));
    jump->setText(QString(where).replace('&', "&&"));
    connect(jump, &QToolButton::clicked, this,
            [this, comment] { emit placeChosen({.row = comment.row, .table = comment.table}); });
    layout()->addWidget(jump);
    layout()->addWidget(new Paragraph(visible(comment.text)));
}

} // namespace countersign::ui
