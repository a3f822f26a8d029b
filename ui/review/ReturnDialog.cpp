#include "review/ReturnDialog.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "widgets/Facts.h"
#include "widgets/Paragraph.h"

#include <QFormLayout>
#include <QScrollArea>

namespace countersign::ui {

namespace {

QString consequenceOfReturning(const Review& review, qint64 queries)
{
    const QString sentence
        = Tr::tr("%1 goes back to its requester for a new version, and its approvals become void.")
              .arg(visible(review.artifact.name));
    if (queries > 0 && review.artifact.differences)
        return sentence + ' '
               + Tr::tr("The requester saw only made-up rows, so say what you mean. They get your queries on "
                        "%1:")
                     .arg(counted(queries, "row"));
    if (queries > 0)
        return sentence + ' ' + Tr::tr("The requester gets your queries on %1:").arg(counted(queries, "row"));
    return orEmpty(review.artifact.tables).empty()
               ? sentence
               : sentence + ' ' + Tr::tr("To ask about a row, select it and press Q first.");
}

} // namespace

ReturnDialog::ReturnDialog(Link& link, QWidget* parent, const Review& review,
                           const std::vector<RowComment>& comments)
    : ReasonDialog(
          link, parent, Tr::tr("Return"), consequenceOfReturning(review, std::ssize(comments)),
          [review, comments](Client& client, const QString& reason) {
              return doneIf(submitVerdict(client, review, Action::Return, reason, comments));
          },
          comments.empty() ? QStringList() : QStringList{Tr::tr("Please check the rows that I have queried")})
{
    if (comments.empty())
        return;
    Facts::List lines;
    lines.reserve(comments.size());
    for (const RowComment& comment : comments)
        lines.emplace_back(capitalised(comment.where), visible(comment.text));
    auto* queries = new Facts;
    queries->display(lines);
    auto* list = named(new QScrollArea, "queries", Tr::tr("Your queries"));
    list->setFrameShape(QFrame::NoFrame);
    list->setWidgetResizable(true);
    list->setWidget(queries);
    list->setFixedHeight(std::min(queries->heightForWidth(dp(400)) + dp(8), dp(220)));
    form()->insertRow(1, list);
}

} // namespace countersign::ui
