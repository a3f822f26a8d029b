#include "policies/PolicyNotes.h"

#include "base/Text.h"
#include "base/Units.h"
#include "operations/Drafts.h"
#include "policies/Questions.h"
#include "policy/PolicyDiff.h"
#include "policy/Worksheet.h"
#include "widgets/PathField.h"

#include <QBuffer>
#include <QPageSize>
#include <QPdfWriter>

#include <algorithm>

namespace countersign::ui {

namespace {

void addWarningNotes(const QStringList& warnings, Notes& notes)
{
    if (!warnings.isEmpty())
        notes.push_back(headingNote(Tr::tr("To check")));
    for (const QString& warning : warnings)
        notes.push_back(markedNote(Tone::Warning, visible(warning)));
}

} // namespace

Notes notesOfDraft(const QString& policyText, const QStringList& warnings)
{
    Notes notes;
    addWarningNotes(warnings, notes);
    const auto sheet = Worksheet::of(policyText);
    if (!sheet)
        return notes;
    for (const Question question : kQuestionOrder) {
        notes.push_back(headingNote(titleOf(question)));
        for (const QString& decision : sheet->answers.at(static_cast<size_t>(question)).decisions)
            notes.push_back({visible(decision)});
    }
    return notes;
}

Notes notesOfProblems(const std::vector<Problem>& problems)
{
    Notes notes{headingNote(Tr::tr("To mend first"))};
    if (!problems.empty() && problems.front().key.isEmpty())
        return {notes.front(),
                markedNote(Tone::Bad, Tr::tr("The TOML cannot be read. Its tab marks where."))};
    for (const Question question : kQuestionOrder) {
        const qint64 count = std::ranges::count(problems, question,
                                                [](const Problem& each) { return questionOfKey(each.key); });
        if (count > 0)
            notes.push_back(
                markedNote(Tone::Bad, Tr::tr("%1: %2").arg(titleOf(question), counted(count, "error"))));
    }
    notes.push_back({Tr::tr("F8 goes to the next."), Tone::Muted});
    return notes;
}

Notes notesOfWorksheet(const QString& policyText)
{
    const auto sheet = Worksheet::of(policyText);
    if (!sheet)
        return {{Tr::tr("The worksheet appears once the policy has no errors."), Tone::Muted}};
    Notes notes{{sheet->title, Tone::Plain, Note::Style::Title}, {sheet->edition, Tone::Muted}};
    for (const Worksheet::Answer& answer : sheet->answers) {
        notes.push_back(
            headingNote(Tr::tr("%1: %2").arg(titleOf(answer.question), wordingOf(answer.question))));
        for (const QString& decision : answer.decisions)
            notes.push_back({visible(decision)});
        notes.push_back({Tr::tr("Enforced by:") + ' ' + answer.enforcer, Tone::Muted});
        for (const Gap& gap : answer.gaps)
            notes.push_back(markedNote(Tone::Warning, describeGap(gap)));
    }
    return notes;
}

Notes notesOfChanges(const std::vector<PolicyChange>& changes)
{
    const std::array<QString, 3> headings{Tr::tr("Becomes wider"), Tr::tr("Becomes narrower"),
                                          Tr::tr("Also changes")};
    Notes notes;
    std::optional<Direction> last;
    for (const PolicyChange& change : changes) {
        const Direction direction = change.direction;
        if (std::exchange(last, direction) != direction)
            notes.push_back(headingNote(headings.at(static_cast<size_t>(direction))));
        notes.push_back(markedNote(direction == Direction::Wider ? Tone::Warning : Tone::Plain,
                                   visible(change.sentence)));
    }
    if (changes.empty() || changes.front().direction != Direction::Wider)
        notes.insert(notes.begin(), markedNote(Tone::Good, Tr::tr("Nothing becomes wider.")));
    return notes;
}

Notes notesOfFirstVersion(const std::vector<PolicyChange>& changes)
{
    Notes notes{headingNote(Tr::tr("What it allows"))};
    for (const PolicyChange& change : changes) {
        if (change.direction == Direction::Wider)
            notes.push_back({visible(change.sentence)});
    }
    return notes;
}

Notes notesOfChangedLines(const QStringList& lines)
{
    Notes notes;
    for (const QString& line : lines) {
        if (!line.section(':', 1).trimmed().isEmpty())
            notes.push_back(
                {visible(line), line.startsWith('+') ? Tone::Good : Tone::Bad, Note::Style::Code});
    }
    if (!notes.empty())
        notes.insert(notes.begin(), headingNote(Tr::tr("In the TOML")));
    return notes;
}

Notes notesOfPreview(const PolicyPreview& preview, const QString& policyText)
{
    Notes notes{{describeImpact(preview), preview.voided > 0 ? Tone::Warning : Tone::Plain}};
    if (preview.base == 0) {
        std::ranges::copy(notesOfDraft(policyText, preview.warnings), std::back_inserter(notes));
        return notes;
    }
    addWarningNotes(preview.warnings, notes);
    if (!preview.unchanged)
        std::ranges::copy(notesOfChanges(preview.changes), std::back_inserter(notes));
    std::ranges::copy(notesOfChangedLines(preview.changedLines), std::back_inserter(notes));
    return notes;
}

Result<> exportWorksheet(const QString& policyText, const QString& path, bool isPdf)
{
    const Worksheet sheet = TRY(Worksheet::of(policyText));
    if (!isPdf)
        return writePrivateFile(path, sheet.markdown().toUtf8());
    QBuffer pdf;
    pdf.open(QIODevice::WriteOnly);
    {
        QPdfWriter writer(&pdf);
        writer.setTitle(sheet.title);
        writer.setCreator("Countersign");
        writer.setPageSize(QPageSize(QPageSize::A4));
        QTextDocument document;
        writeNotes(document, notesOfWorksheet(policyText), paperColours());
        document.print(&writer);
    }
    return writePrivateFile(path, pdf.data());
}

void offerWorksheetExport(QWidget* parent, const QString& policyText,
                          const std::function<void(const QString&, Tone)>& done)
{
    const auto policy = Policy::parse(policyText);
    QFileDialog* dialog
        = chooseFileToSave(parent, Tr::tr("Export the worksheet"),
                           policy.value_or(Policy()).name + "-worksheet", [=](const QString& path) {
                               const Result<> written = exportWorksheet(
                                   policyText, path, !path.endsWith(".md", Qt::CaseInsensitive));
                               written ? done(Tr::tr("The worksheet is in %1").arg(path), Tone::Good)
                                       : done(written.error().message, Tone::Bad);
                           });
    dialog->setNameFilters({Tr::tr("PDF (*.pdf)"), Tr::tr("Markdown (*.md)")});
    dialog->setDefaultSuffix("pdf");
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.contains("*.md") ? "md" : "pdf");
    });
}

} // namespace countersign::ui
