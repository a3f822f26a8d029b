#include "home/ToolChangeDialog.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "client/Signing.h"
#include "diff/LineDiff.h"
#include "widgets/Label.h"
#include "widgets/Layouts.h"
#include "widgets/TextView.h"
#include "wording/PlainWords.h"
#include "wording/ToolWords.h"

#include <QTextBlock>

namespace countersign::ui {
namespace {

Result<ToolChange> toolChangeCalled(Client& client, const QString& id)
{
    const std::vector<ToolChange> changes = TRY(client.list(ListToolChanges()));
    const auto found = std::ranges::find(changes, id, &ToolChange::id);
    if (found == changes.end())
        return fail(ErrorCode::NotFound,
                    Tr::tr("This has been accepted meanwhile, or its server has changed it back."));
    return *found;
}

QString describeToolChange(const ToolChange& change, qint64 differingLines)
{
    const QString server = plainDestination(change.server);
    const QString policies = change.policies.join(", ");
    if (change.isWithdrawal())
        return Tr::
            tr("%1 no longer has the tool “%2”, which is listed in %3. Accepting this only takes note of it.")
                .arg(server, change.tool, policies);
    return Tr::tr("%1 now describes the tool “%2” differently, in %3. Agents read these words and act on "
                  "them. Nobody can call it until you accept it, and approvals that were waiting are void. "
                  "It is listed in: %4.")
        .arg(server, change.tool, counted(differingLines, "line"), policies);
}

/// Tints the lines that begin with the sign, and brings the first into view.
void pointAtSigned(TextView* view, QChar sign, Tone tone)
{
    constexpr qsizetype kMostTinted = 500; // More would stall the window. The rest still have their sign.
    QList<QTextEdit::ExtraSelection> tinted;
    for (QTextBlock block = view->document()->begin(); block.isValid() && tinted.size() < kMostTinted;
         block = block.next()) {
        if (!block.text().startsWith(sign))
            continue;
        QTextEdit::ExtraSelection line{QTextCursor(block), {}};
        line.cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
        line.format.setBackground(washOf(tone));
        tinted << line;
    }
    view->setExtraSelections(tinted);
    if (!tinted.isEmpty()) {
        view->setTextCursor(QTextCursor(tinted.first().cursor.block()));
        view->centerCursor();
    }
}

} // namespace

ToolChangeDialog::ToolChangeDialog(Link& link, QWidget* parent, const QString& changeId)
    : WorkDialog(link, parent, Tr::tr("A tool has changed"), Tr::tr("Sign and accept"))
    , m_consequence(named(new Paragraph, "consequence", Tr::tr("What this does")))
    , m_before(new TextView("before", Tr::tr("The tool as it was accepted")))
    , m_after(new TextView("after", Tr::tr("The tool as it is now")))
{
    for (TextView* view : {m_before, m_after}) {
        view->setFrameShape(QFrame::StyledPanel);
        view->setMinimumSize(dp(440), dp(360));
        view->document()->setDocumentMargin(dp(8));
        view->display({}, Tr::tr("Loading…"));
    }
    addRow(m_consequence);
    addRow(rowOf({columnOf({sectionLabel(Tr::tr("Before")), m_before}, 4),
                  columnOf({sectionLabel(Tr::tr("Now")), m_after}, 4)},
                 12));
    link.run(
        this, [changeId](Client& client) { return toolChangeCalled(client, changeId); },
        [this](const Result<ToolChange>& change) {
            change ? display(*change) : showProblem(change.error().message);
        });
}

void ToolChangeDialog::display(const ToolChange& change)
{
    m_change = change;

    const QStringList before = linesOfTool(change.before);
    const QStringList after = linesOfTool(change.after);
    QStringList left;
    QStringList right;
    qint64 differing = 0;
    for (const Pairing& pair : alignLines(before, after)) {
        differing += pair.isKept() ? 0 : 1;
        if (pair.before >= 0)
            left << (pair.isKept() ? "  " : "− ") + before[pair.before];
        if (pair.after >= 0)
            right << (pair.isKept() ? "  " : "+ ") + after[pair.after];
    }
    m_consequence->display(visible(describeToolChange(change, differing)));
    m_before->displayWhole(left.join('\n'), Tr::tr("The server did not have it."));
    m_after->displayWhole(right.join('\n'), Tr::tr("The server no longer has it."));
    pointAtSigned(m_before, u'−', Tone::Bad);
    pointAtSigned(m_after, '+', Tone::Warning);
    refit();
}

Result<WorkDialog::Work> ToolChangeDialog::work() const
{
    if (!m_change)
        return fail(ErrorCode::Usage, Tr::tr("The change has not been shown, so it cannot be accepted."));
    return [change = *m_change](Client& client) {
        return doneIf(submitChange(client, change.tenant, AcceptTool{change.id, change.after.digest()}),
                      Tr::tr("You accepted the change to %1.").arg(visible(change.tool)));
    };
}

} // namespace countersign::ui
