#include "policies/TrialPane.h"

#include "base/Text.h"
#include "operations/Drafts.h"
#include "theme/Wording.h"
#include "widgets/Card.h"
#include "widgets/Layouts.h"
#include "widgets/Paragraph.h"
#include "widgets/Screen.h"
#include "wording/PlainWords.h"

#include <QBoxLayout>
#include <QPushButton>

namespace countersign::ui {

namespace {

Notes notesOfReplay(const Explained<ReplayReport>& trial)
{
    Notes notes{headingNote(trial.sentence)};
    for (const ReplayedTask& task : trial.tasks) {
        notes.push_back(
            {Tr::tr("Asked for by %1, %2").arg(task.requester, plainMoment(task.created)), Tone::Muted});
        for (const QString& difference : task.differences)
            notes.push_back(markedNote(Tone::Warning, visible(difference)));
    }
    return notes;
}

Notes notesOfTrial(const Trial& trial)
{
    Notes notes{markedNote(trial.allowed ? Tone::Good : Tone::Bad, trial.sentence),
                {Tr::tr("The rule that decides: %1").arg(trial.rule), Tone::Muted}};
    for (const Finding& finding : orEmpty(trial.findings)) {
        notes.push_back(markedNote(toneOfSeverity(finding.severity), visible(finding.sentence())));
        notes.push_back({visible(finding.where + " · " + plainFinding(finding.code)), Tone::Muted});
    }
    return notes;
}

} // namespace

TrialPane::TrialPane(Link& link)
    : m_link(link)
    , m_address(named(new QLineEdit, "trialAddress", Tr::tr("An address to try")))
    , m_tryAddress(new CommandAction(this, "tryAddress", Tr::tr("Try the address"), Qt::CTRL | Qt::Key_L))
    , m_file(new PathField(PathField::Kind::File, "trialFile", Tr::tr("a file to try"),
                           Tr::tr("A file that a task might make or be given")))
    , m_as(named(new QComboBox, "trialAs", Tr::tr("What to try the file as")))
    , m_tryFile(new CommandAction(this, "tryFile", Tr::tr("Try the file"), Qt::CTRL | Qt::Key_F))
    , m_replay(
          new CommandAction(this, "replay", Tr::tr("Replay recent tasks"), Qt::CTRL | Qt::Key_R, Icon::Story))
    , m_answer(new NoteView("trial", Tr::tr("The answer")))
{
    m_address->setPlaceholderText(Tr::tr("Paste an address"));
    m_as->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_as->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    QWidget* controls = columnOf(
        {columnOf({sectionLabel(Tr::tr("An address")), rowOf({m_address, m_tryAddress->button()})}, 6),
         columnOf({sectionLabel(Tr::tr("A file")), m_file, rowOf({m_as, m_tryFile->button()})}, 6),
         rowOf({m_replay->button(), nullptr})},
        14);
    (new QVBoxLayout(this))->addWidget(stackOf({padded(controls, {20, 16, 20, 16}), divider(), m_answer}, 2));
    layout()->setContentsMargins({});
    setFocusProxy(m_address);

    connect(m_address, &QLineEdit::returnPressed, m_tryAddress, &QAction::trigger);
    connect(m_tryAddress, &QAction::triggered, this, [this] {
        if (m_address->text().trimmed().isEmpty())
            m_address->setFocus();
        else
            run([draft = m_draft, address = m_address->text()](Client& client) {
                return client.ask(TryAddress{address}, draft.toUtf8()).map(notesOfTrial);
            });
    });
    connect(m_tryFile, &QAction::triggered, this, [this] {
        if (m_file->path().isEmpty())
            m_file->setFocus();
        else
            run([draft = m_draft, path = m_file->path(),
                 as = m_as->currentData().toStringList()](Client& client) {
                return tryFile(client, draft, path, {as.value(0), as.value(1)}).map(notesOfTrial);
            });
    });
    connect(m_replay, &QAction::triggered, this, [this] {
        run([draft = m_draft](Client& client) { return replayTasks(client, draft).map(notesOfReplay); });
    });
}

void TrialPane::setDraft(const QString& text, const std::optional<Policy>& policy)
{
    m_draft = text;
    m_job.request_stop();
    for (CommandAction* command : {m_tryAddress, m_tryFile, m_replay})
        command->disableBecause(policy ? "" : Tr::tr("Mend the policy's errors first."));
    m_answer->display(
        {{policy
              ? Tr::tr(
                    "See what this draft would do, and which rule decides. Nothing is fetched, run or kept.")
              : Tr::tr("Mend the policy's errors first."),
          Tone::Muted}});
    if (!policy)
        return;
    const QVariant chosen = m_as->currentData();
    m_as->clear();
    m_as->addItem(Tr::tr("As whichever file its name says"), QStringList());
    for (const ArtifactRule& rule : policy->artifacts) {
        if (!rule.isForCalls())
            m_as->addItem(Tr::tr("As %1").arg(rule.file), QStringList{QString(), rule.name});
    }
    for (const InputRule& rule : policy->inputs)
        m_as->addItem(Tr::tr("As the input %1").arg(rule.name), QStringList{rule.name});
    m_as->setCurrentIndex(std::max(m_as->findData(chosen), 0));
}

void TrialPane::run(const std::function<Result<Notes>(Client&)>& trial)
{
    m_job.request_stop();
    m_answer->display({{Tr::tr("Trying…"), Tone::Muted}});
    m_job = m_link.run(this, trial, [this](const Result<Notes>& answer) {
        m_answer->display(answer ? *answer : Notes{markedNote(Tone::Bad, answer.error().message)});
    });
}

} // namespace countersign::ui
