#include "policies/PolicyEditor.h"

#include "base/Text.h"
#include "base/Units.h"
#include "diff/LineDiff.h"
#include "operations/Drafts.h"
#include "policies/ApplyDialog.h"
#include "policies/DraftDialogs.h"
#include "policies/PolicyNotes.h"
#include "policies/Questions.h"
#include "widgets/Card.h"
#include "widgets/Layouts.h"

#include <QPushButton>
#include <QTabBar>

#include <algorithm>
#include <ranges>

namespace countersign::ui {

namespace {

constexpr const char* kDraftKey = "draft";
constexpr int kTomlTab = 3;
constexpr size_t kMostErrorsListed = 4;

} // namespace

PolicyEditor::PolicyEditor(Link& link)
    : m_link(link)
    , m_standing(named(new Chip, "standing", {}))
    , m_conflict(named(new Banner(Tr::tr("Merge it in"), Qt::CTRL | Qt::Key_G), "conflict", {}))
    , m_tabs(named(new QTabWidget, "tabs", Tr::tr("Views of the draft")))
    , m_errors(named(new Paragraph, "errors", Tr::tr("Errors")))
    , m_worksheet(new NoteView("worksheet", Tr::tr("The draft in words")))
    , m_trial(new TrialPane(link))
    , m_changes(new NoteView("draftChanges", Tr::tr("What this draft changes")))
    , m_export(new CommandAction(this, "exportWorksheet", Tr::tr("Export worksheet…"), Qt::CTRL | Qt::Key_P,
                                 Icon::Export))
    , m_discard(new CommandAction(this, "discard", Tr::tr("Discard…"), Qt::CTRL | Qt::Key_W))
    , m_apply(new CommandAction(this, "apply", Tr::tr("Apply…"), Qt::CTRL | Qt::Key_Return))
{
    m_header->add(m_standing);
    m_header->add(overflowButton({m_export}));
    m_header->add(m_discard);
    m_header->addMain(m_apply);
    QWidget* text = stackOf({m_toml, padded(columnOf({m_errors}), {12, 8, 12, 8})}, 0);
    text->setFocusProxy(m_toml);
    text->setProperty("isVerbatim", true);
    m_tabs->addTab(m_worksheet, Tr::tr("In words"));
    m_tabs->addTab(m_changes, Tr::tr("Changes"));
    m_tabs->addTab(m_trial, Tr::tr("Try it"));
    m_tabs->addTab(text, "TOML");
    setPanes({{m_form, 0}, {m_tabs, dp(420)}});
    auto* column = static_cast<QBoxLayout*>(layout());
    column->setSpacing(0);
    column->setStretch(0, 1);
    column->insertWidget(0, columnOf({m_header, m_conflict, divider()}, 0));
    setFocusProxy(m_form);

    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, &PolicyEditor::askExecutor);
    connect(&link, &Link::rulesChanged, this, [this] {
        m_pause.start(0ms);
        fetchColleagues();
    });
    connect(m_toml, &QPlainTextEdit::textChanged, this, &PolicyEditor::readText);
    connect(m_form, &PolicyForm::edited, this, &PolicyEditor::edit);
    connect(m_form, &PolicyForm::sampleWanted, this, &PolicyEditor::takeSample);
    connect(m_form, &PolicyForm::toolsWanted, this, &PolicyEditor::chooseTools);
    connect(m_form, &PolicyForm::visited, this,
            [this](const QStringList& path) { m_toml->pointAt(m_text ? m_text->lineOf(path) : 0); });
    connect(m_conflict, &Banner::clicked, this, &PolicyEditor::merge);
    connect(m_export, &QAction::triggered, this, [this] {
        m_tabs->tabBar()->setFocus();
        offerWorksheetExport(this, m_toml->text(),
                             [this](const QString& words, Tone tone) { emit notice(words, tone); });
    });
    connect(m_discard, &QAction::triggered, this, &PolicyEditor::discard);
    connect(m_apply, &QAction::triggered, this, &PolicyEditor::apply);
    addShortcuts();
}

void PolicyEditor::addShortcuts()
{
    const auto showTab = [this](int tab) {
        m_tabs->setCurrentIndex(tab);
        m_tabs->currentWidget()->setFocus();
    };
    addShortcut(this, Tr::tr("Switch between the form and the text"), Qt::Key_F6,
                [=, this] { m_toml->hasFocus() ? m_form->setFocus() : showTab(kTomlTab); });
    addShortcut(this, Tr::tr("Try the draft"), Qt::CTRL | Qt::Key_T,
                [=, this] { showTab(m_tabs->indexOf(m_trial)); });
    addShortcut(this, Tr::tr("Undo the last change to the draft"), Qt::CTRL | Qt::ALT | Qt::Key_U,
                [this] { m_toml->undo(); });
    addShortcut(this, Tr::tr("Go to the next error"), Qt::Key_F8, [=, this] {
        if (m_problems.empty())
            return;
        const Problem problem = m_problems[m_problemsVisited++ % m_problems.size()];
        problem.key.isEmpty() || m_toml->hasFocus() ? showTab(kTomlTab) : m_form->goTo(problem.key);
        m_toml->pointAt(problem.line);
    });
}

void PolicyEditor::openDraft(const Draft& draft, const QString& key)
{
    m_draft.reset();
    m_toml->setPlainText(draft.text);
    m_draft = draft;
    m_draft->text.clear();
    m_executorsWarnings.clear();
    m_conflict->hide();
    m_tabs->setCurrentIndex(0);
    readText();
    m_form->goTo(key);
    fetchColleagues();
}

bool PolicyEditor::resume()
{
    const QJsonObject kept = m_link.preferences().object(kDraftKey);
    const auto draft = decode<Draft>(kept);
    const bool hasOne = draft && !kept.isEmpty();
    if (hasOne)
        openDraft(*draft);
    return hasOne;
}

void PolicyEditor::edit(const QStringList& path, const QJsonValue& value)
{
    if (!m_text)
        return;
    const auto edited = withAnswer(*m_text, path, value);
    if (!edited) {
        emit notice(edited.error().message, Tone::Warning);
        return;
    }
    m_toml->replaceText(edited->text());
    m_toml->pointAt(edited->lineOf(path));
}

void PolicyEditor::takeSample(const QStringList& path)
{
    askForSample(m_link, this, [this, path](const QJsonArray& columns) {
        if (m_text)
            edit(path, withSampledColumns(m_text->value(path), columns, path.first() == "inputs"));
    });
}

void PolicyEditor::chooseTools(const QString& connector)
{
    if (!m_text)
        return;
    askForTools(m_link, this, *m_text, connector, [this](const QString& name, const QJsonObject& keys) {
        const QStringList path{nameOf(Question::Connectors), name};
        for (const char* key : {"server", "secret", "secret_header", "reads", "writes"})
            edit(path + QStringList(key), keys[key]);
        m_form->goTo(path.join('.'));
    });
}

void PolicyEditor::readText()
{
    const QString text = m_toml->text();
    if (!m_draft || (m_draft->text == text && !text.isEmpty())) // New colours count as a change too.
        return;
    m_draft->text = text;
    m_link.preferences().setObject(kDraftKey, encodeObject(*m_draft));
    m_text = PolicyText::of(text);
    m_problems = Policy::problemsIn(text);
    m_policy = m_problems.empty() ? std::optional(Policy::parse(text).value_or(Policy())) : std::nullopt;
    m_obstacle.clear();
    m_trial->setDraft(text, m_policy);
    m_job.request_stop();
    m_pause.start(250ms);
    showRemarks();
}

void PolicyEditor::fetchColleagues()
{
    if (!m_draft)
        return;
    m_link.run(
        this, [](Client& client) { return client.list(ListPrincipals()); },
        [this](const Result<std::vector<PrincipalView>>& principals) {
            if (!principals) // The form goes on with the names that the policy has.
                return;
            m_principals = *principals;
            showRemarks();
        });
}

Colleagues PolicyEditor::colleagues() const
{
    Colleagues known{.wordsFor = [this](const QString& name) { return m_link.fullName(name); }};
    if (!m_principals || !m_text)
        return known;
    const QString tenant = m_text->value({"tenant"}).toString();
    Roster& roster = known.roster.emplace();
    for (const PrincipalView& principal : *m_principals)
        addToRoster(roster, tenant, principal);
    return known;
}

void PolicyEditor::showRemarks()
{
    const Colleagues known = colleagues();
    const Remarks remarks{m_problems,
                          m_policy ? warningsOf(*m_policy, known.roster) : std::vector<PolicyWarning>(),
                          m_policy ? gapsOf(*m_policy) : std::vector<Gap>()};
    m_form->display(m_text, remarks, known);
    m_toml->showProblems(m_problems);
    QStringList lines;
    for (const Problem& problem : m_problems | std::views::take(kMostErrorsListed))
        lines << marked(Tone::Bad, capitalised(problem.sentence()));
    if (m_problems.size() > kMostErrorsListed)
        lines
            << Tr::tr("It has %1 in all. F8 goes to the next.").arg(counted(std::ssize(m_problems), "error"));
    m_errors->display(lines.isEmpty() ? marked(Tone::Good, Tr::tr("It has no errors.")) : lines.join('\n'),
                      lines.isEmpty() ? Tone::Good : Tone::Bad);
    QStringList warnings = sentencesOf(remarks.warnings) + m_executorsWarnings;
    warnings.removeDuplicates();
    m_worksheet->display(m_problems.empty() ? notesOfDraft(m_toml->text(), warnings)
                                            : notesOfProblems(m_problems));
    showStanding(warnings);
}

void PolicyEditor::showStanding(const QStringList& warnings)
{
    const QString unfinished = m_problems.empty() ? QString() : Tr::tr("Mend the policy's errors first.");
    m_export->disableBecause(m_policy ? QString() : unfinished);
    m_apply->disableBecause(unfinished.isEmpty() ? m_obstacle : unfinished);
    if (!m_problems.empty())
        m_standing->display(counted(std::ssize(m_problems), "error"), Tone::Bad);
    else if (!warnings.isEmpty())
        m_standing->display(Tr::tr("%L1 to check").arg(warnings.size()), Tone::Warning);
    else
        m_standing->display(m_obstacle.isEmpty() ? Tr::tr("Ready to apply") : QString(), Tone::Good);
    const QString name = m_text ? m_text->value({"name"}).toString().left(64)
                                : m_draft.value_or(Draft()).policy.section('/', 1);
    if (expectedVersion() == 0)
        m_header->display(Tr::tr("New policy: %1").arg(name),
                          Tr::tr("A draft. Nothing changes until you apply it."));
    else
        m_header->display(
            Tr::tr("Editing %1").arg(name),
            Tr::tr("A draft from version %1. Nothing changes until you apply it.").arg(expectedVersion()));
}

qint64 PolicyEditor::expectedVersion() const
{
    const Draft draft = m_draft.value_or(Draft());
    return !m_text
                   || m_text->value({"tenant"}).toString() + '/' + m_text->value({"name"}).toString()
                          == draft.policy
               ? draft.baseVersion
               : 0;
}

void PolicyEditor::askExecutor()
{
    m_job.request_stop();
    if (!m_draft || !m_policy) {
        m_changes->display({{Tr::tr("What it changes appears once the policy has no errors."), Tone::Muted}});
        return;
    }
    m_job = m_link.run(
        this, [text = m_draft->text](Client& client) { return client.ask(PreviewPolicy(), text.toUtf8()); },
        [this](const Result<PolicyPreview>& preview) { takePreview(preview); });
}

void PolicyEditor::takePreview(const Result<PolicyPreview>& answer)
{
    const PolicyPreview preview = answer.value_or(PolicyPreview());
    m_changes->display(answer ? notesOfPreview(preview, m_toml->toPlainText())
                              : Notes{markedNote(Tone::Bad, answer.error().message)});
    m_problems = preview.problems;
    const QStringList known = sentencesOf(warningsOf(m_policy.value_or(Policy()), colleagues().roster));
    m_executorsWarnings = preview.warnings;
    m_executorsWarnings.removeIf([&](const QString& warning) { return known.contains(warning); });
    m_obstacle = answer ? QString() : answer.error().message;
    const bool isOvertaken = answer && preview.base != expectedVersion();
    if (!answer && answer.error().code == ErrorCode::RoleMissing)
        m_problems.push_back(
            {m_text ? m_text->lineOf({"tenant"}) : 0, "tenant", Tr::tr("is not one that you administer.")});
    else if (isOvertaken && expectedVersion() == 0)
        m_problems.push_back({m_text ? m_text->lineOf({"name"}) : 0, "name",
                              Tr::tr("is taken by another policy. Choose another, or edit that one.")});
    else if (isOvertaken)
        m_obstacle = Tr::tr("%1 has applied version %2 since you began. Merge it in, so that neither of you "
                            "loses anything.")
                         .arg(m_link.displayName(preview.author), QString::number(preview.base));
    m_conflict->display(isOvertaken && expectedVersion() > 0 ? m_obstacle : QString(), Tone::Warning);
    showRemarks();
}

void PolicyEditor::merge()
{
    const QString id = m_draft.value_or(Draft()).policy;
    m_link.run(
        this,
        [id](Client& client) { return client.ask(GetPolicy{id.section('/', 1), id.section('/', 0, 0)}); },
        [this](const Result<PolicyView>& theirs) {
            if (!theirs || !m_draft || theirs->id != m_draft->policy) {
                emit notice(theirs ? QString() : theirs.error().message, Tone::Bad);
                return;
            }
            Draft next = Draft::of(*theirs);
            const MergedText merged = mergeTexts(m_draft->baseText, m_draft->text, next.text);
            next.text = merged.text;
            next.request = m_draft->request;
            openDraft(next);
            emit notice(merged.clashes == 0
                            ? Tr::tr("Their changes and yours are both in the draft.")
                            : Tr::tr("You both changed the same lines. The text has both versions: "
                                     "keep the one that is right."),
                        merged.clashes == 0 ? Tone::Good : Tone::Warning);
        });
}

void PolicyEditor::apply()
{
    m_tabs->tabBar()->setFocus(); // A cell that is being typed in gives up its text only now.
    if (!m_apply->isEnabled())
        return;
    const Draft draft = m_draft.value_or(Draft());
    auto* dialog = new ApplyDialog(m_link, this, Tr::tr("Apply this policy"), draft.text, expectedVersion());
    dialog->answer(draft.request);
    dialog->announceOn(this);
    connect(dialog, &ApplyDialog::applied, this, [this](const PolicyView& applied) { finish(applied.id); });
    dialog->open();
}

bool PolicyEditor::closeIfUnchanged()
{
    if (m_draft && m_draft->text != m_draft->baseText)
        return false;
    finish({});
    return true;
}

void PolicyEditor::discard()
{
    if (!closeIfUnchanged())
        askToDiscard(this, [this] { finish({}); });
}

void PolicyEditor::finish(const QString& policy)
{
    m_draft.reset();
    m_job.request_stop();
    m_link.preferences().remove(kDraftKey);
    emit closed(policy);
}

} // namespace countersign::ui
