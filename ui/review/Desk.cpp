#include "review/Desk.h"

#include "base/Text.h"
#include "base/Units.h"
#include "findings/CleanCopy.h"
#include "policies/ApplyDialog.h"
#include "policy/FindingException.h"
#include "policy/Pinning.h"
#include "quarantine/RedactDialog.h"
#include "review/ArtifactPane.h"
#include "review/ChecksView.h"
#include "review/EvidenceDialog.h"
#include "review/ProposeDialog.h"
#include "review/QueuePane.h"
#include "review/ReviewFacts.h"
#include "theme/Wording.h"
#include "widgets/CommandAction.h"
#include "widgets/Facts.h"
#include "widgets/ReasonDialog.h"

#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

namespace countersign::ui {
namespace {

QString verbOf(Action action)
{
    const QMap<Action, QString> verbs{
        {Action::Return, Tr::tr("Return")},   {Action::Reject, Tr::tr("Reject")},
        {Action::Release, Tr::tr("Release")}, {Action::Delete, Tr::tr("Delete")},
        {Action::Hold, Tr::tr("Hold")},       {Action::Unhold, Tr::tr("Lift the hold")}};
    return verbs.value(action);
}

} // namespace

Desk::Desk(Link& link, QueuePane* queue)
    : m_link(link)
    , m_queue(queue)
    , m_artifact(new ArtifactPane(link))
    , m_comments(new CommentsView(link.preferences()))
    , m_checks(
          named(new ChecksView([&link](Role role) { return link.holds(role); }), "checks", Tr::tr("Checks")))
    , m_facts(named(new Facts, "facts", Tr::tr("About this file")))
    , m_timeline(new CommandAction(this, "openTimeline", Tr::tr("Open its timeline"), Qt::CTRL | Qt::Key_T))
    , m_story(new CommandAction(this, "story", Tr::tr("Tell its story"), Qt::CTRL | Qt::Key_H, Icon::Story))
    , m_hold(new CommandAction(this, "hold", Tr::tr("Place a hold…"), Qt::CTRL | Qt::SHIFT | Qt::Key_H))
    , m_evidence(scrollingColumn({m_comments, heading(Tr::tr("Checks")), m_checks, plainLabel({}),
                                  heading(Tr::tr("About this file")), m_facts, m_timeline->button(),
                                  m_story->button(), m_hold->button()}))
    , m_whyNot(named(new Paragraph, "whyNot", Tr::tr("Why this cannot be decided")))
    , m_buttons(new QHBoxLayout)
    , m_copy(
          new CommandAction(this, "cleanCopy", Tr::tr("Make a clean copy"), Qt::CTRL | Qt::ALT | Qt::Key_C))
    , m_redact(new CommandAction(this, "redact", Tr::tr("Redact…"), Qt::CTRL | Qt::SHIFT | Qt::Key_K))
    , m_propose(new CommandAction(this, "propose", Tr::tr("Propose changes…"), Qt::CTRL | Qt::Key_U))
{
    for (QWidget* pane : std::initializer_list<QWidget*>{m_artifact, m_evidence}) {
        QSizePolicy policy = pane->sizePolicy();
        policy.setRetainSizeWhenHidden(true);
        pane->setSizePolicy(policy);
    }
    auto* bar = new QWidget;
    auto* barLayout = new QVBoxLayout(bar);
    barLayout->setContentsMargins(12, 6, 12, 10);
    barLayout->addWidget(m_whyNot);
    auto* copies = new QHBoxLayout;
    copies->addWidget(m_copy->button());
    copies->addWidget(m_redact->button());
    barLayout->addLayout(copies);
    barLayout->addWidget(m_propose->button());
    barLayout->addLayout(m_buttons);
    setPanes({{m_queue, 250}, {stackOf({m_artifact}, 0), 0}, {stackOf({m_evidence, bar}, 0), 300}});
    setFocusProxy(m_queue);

    addRowCommand(
        new CommandAction(this, "rowEvidence", Tr::tr("Evidence"), Qt::CTRL | Qt::Key_E, Icon::Search),
        [](const Review&) { return QString(); },
        [this](const RowPlace& place) { (new EvidenceDialog(m_link, this, *m_review, place))->open(); });
    addShortcut(this, Tr::tr("Switch between the queue and the file"), Qt::Key_F6, [this] {
        m_artifact->isAncestorOf(focusWidget()) ? m_queue->setFocus() : m_artifact->focusContent();
    });
    addShortcut(this, Tr::tr("Go to the next finding"), Qt::Key_F8, [this] { goToNextFinding(); });
    connect(m_artifact, &ArtifactPane::rowActivated, m_decisions.front().first, &QAction::trigger);
    connect(m_artifact, &ArtifactPane::currentRowChanged, this, &Desk::updateCommands);
    connect(m_comments, &CommentsView::placeChosen, m_artifact, &ArtifactPane::goTo);
    connect(m_checks, &ChecksView::findingChosen, m_artifact, &ArtifactPane::goTo);
    connect(m_queue->view(), &RecordView::currentRecordChanged, this, &Desk::followQueue);

    connect(m_checks, &ChecksView::stopWanted, this, &Desk::stopChecking);
    connect(m_checks, &ChecksView::pinWanted, this, &Desk::pin);
    connect(m_checks, &ChecksView::removalWanted, this, [this](qint64 finding) { makeCopy({{finding}}); });
    connect(m_checks, &ChecksView::exceptionWanted, this, &Desk::proposeException);
    connect(m_copy, &QAction::triggered, this, [this] { makeCopy({}); });
    connect(m_redact, &QAction::triggered, this, &Desk::redact);
    connect(m_propose, &QAction::triggered, this, &Desk::propose);
    connect(m_hold, &QAction::triggered, this, &Desk::toggleHold);
    connect(m_story, &QAction::triggered, this, [this] { emit wanted({Place::Audit, m_review->id()}); });
    connect(m_timeline, &QAction::triggered, this,
            [this] { emit wanted({Place::Tasks, m_review->artifact.task}); });
    connect(&link, &Link::progressed, this, [this] {
        if (m_review && !m_isLoading && m_review->artifact.state == ArtifactState::Checking)
            m_followCheck.ask();
    });
    connect(&link, &Link::disconnected, this, &Desk::updateCommands);
    display(m_review);
}

void Desk::open(const QString& artifactId)
{
    m_artifact->show();
    m_artifact->setFocus();
    m_openedId = artifactId;
    m_queue->view()->letGo();
    fetchCurrent();
}

void Desk::addDecision(CommandAction* command, Objection objection,
                       const std::function<void(const Review&)>& decide)
{
    command->button()->setMinimumHeight(32);
    m_buttons->addWidget(command->button());
    m_decisions.emplace_back(command, std::move(objection));
    connect(command, &QAction::triggered, this, [this, decide] { decide(*m_review); });
    updateCommands();
}

void Desk::addRowCommand(CommandAction* command, const Objection& objection,
                         const std::function<void(const RowPlace&)>& act)
{
    m_artifact->addRowCommand(command);
    m_decisions.emplace_back(command, [this, command, objection](const Review& review) {
        command->button()->setVisible(!orEmpty(review.artifact.tables).empty());
        const QString reason = objection(review);
        return reason.isEmpty() && !m_artifact->currentRow() ? Tr::tr("Select a row first.") : reason;
    });
    connect(command, &QAction::triggered, this, [this, act] {
        if (const auto place = m_artifact->currentRow())
            act(*place);
    });
}

void Desk::goToNextFinding()
{
    Findings placed = m_review ? m_review->artifact.findings : Findings();
    std::erase_if(placed, [](const Finding& finding) { return !finding.hasPlace(); });
    if (!placed.empty())
        m_artifact->goTo(placed[m_findingsVisited++ % placed.size()]);
}

void Desk::decideWithReason(const Review& review, Action action, const QString& consequence,
                            const QString& done, const QStringList& reasons)
{
    const QString name = visible(review.artifact.name);
    const std::vector<RowComment> comments
        = action == Action::Return ? m_comments->drafts() : std::vector<RowComment>();
    const auto decide = [=](Client& client, const QString& reason) {
        return doneIf(submitVerdict(client, review, action, reason, comments));
    };
    auto* dialog = new ReasonDialog(m_link, this, verbOf(action), consequence.arg(name), decide, reasons);
    connect(dialog, &WorkDialog::succeeded, this, [=, this] { emit notice(done.arg(name), Tone::Plain); });
    dialog->open();
}

void Desk::startRowOfDecisions()
{
    m_buttons = new QHBoxLayout;
    static_cast<QBoxLayout*>(m_whyNot->parentWidget()->layout())->addLayout(m_buttons);
}

void Desk::addWideButton(CommandAction* command)
{
    static_cast<QBoxLayout*>(m_whyNot->parentWidget()->layout())->insertWidget(1, command->button());
}

void Desk::addReturn()
{
    const auto objection
        = [](const Review& review) { return review.returnRefusal.value_or(Error()).message; };
    addRowCommand(new CommandAction(this, "comment", Tr::tr("Comment…"), Qt::CTRL | Qt::Key_M, Icon::Comment),
                  objection, [this](const RowPlace& place) { comments()->commentOnRow(place); });
    addDecision(
        new CommandAction(this, "return", Tr::tr("Return…"), Qt::CTRL | Qt::Key_B), objection,
        [this](const Review& review) {
            const qsizetype count = std::ssize(comments()->drafts());
            const QString withWhat
                = count == 0 ? Tr::tr("To comment on a row first, select it and choose Comment.")
                             : Tr::tr("It goes with your %1 on its rows.").arg(counted(count, "comment"));
            decideWithReason(
                review, Action::Return,
                Tr::tr("%1 goes back to its requester for a new version, and its approvals become void.")
                    + ' ' + withWhat,
                Tr::tr("You returned %1."));
        });
}

void Desk::addReject(const QStringList& reasons)
{
    addDecision(
        new CommandAction(this, "reject", Tr::tr("Reject…"), Qt::CTRL | Qt::Key_R),
        [](const Review& review) {
            return review.artifact.state == ArtifactState::Rejected
                           || review.artifact.state == ArtifactState::Superseded
                       ? Tr::tr("This file is closed already.")
                       : QString();
        },
        [=, this](const Review& review) {
            decideWithReason(review, Action::Reject,
                             Tr::tr("%1 will leave the queue, and can never be sent."),
                             Tr::tr("You rejected %1."), reasons);
        });
}

QString Desk::caveat() const
{
    QStringList caveats{m_artifact->caveat()};
    if (!m_comments->drafts().empty())
        caveats << marked(Tone::Warning, Tr::tr("Your comments are sent only if you return it."));
    return caveats.join('\n').trimmed();
}

void Desk::makeCopy(const Omissions& omissions)
{
    if (!m_copy->isEnabled())
        return;
    const QString name = visible(m_review->artifact.name);
    m_isCopying = true;
    updateCommands();
    emit notice(Tr::tr("Making a copy of %1…").arg(name), Tone::Plain);
    m_link.run(
        this,
        [original = m_review->artifact, omissions](Client& client) {
            return countersign::redact(client, original, omissions);
        },
        [this, name](const Result<ArtifactView>& copy) {
            m_isCopying = false;
            updateCommands();
            announceCopy(name, copy);
        });
}

void Desk::redact()
{
    auto* dialog = new RedactDialog(m_link, this, m_review->artifact);
    connect(dialog, &RedactDialog::copied, this,
            [this, name = visible(m_review->artifact.name)](const ArtifactView& copy) {
                announceCopy(name, copy);
            });
    dialog->open();
}

void Desk::announceCopy(const QString& name, const Result<ArtifactView>& copy)
{
    if (!copy)
        emit notice(visible(copy.error().message), Tone::Bad);
    else if (copy->state == ArtifactState::Quarantined)
        emit notice(Tr::tr("The copy of %1 is quarantined too, for %2.")
                        .arg(name, visible(blockingCodesOf(copy->findings).join(", "))),
                    Tone::Warning);
    else if (copy->state == ArtifactState::Candidate)
        emit notice(Tr::tr("The copy of %1 passed its checks, and waits in Review.").arg(name), Tone::Good);
    else
        emit notice(Tr::tr("That copy of %1 was %2 already.").arg(name, nameOfState(copy->state)),
                    Tone::Plain);
}

void Desk::proposeException(qint64 finding)
{
    if (!m_review || m_isLoading)
        return;
    const ArtifactView& artifact = m_review->artifact;
    const auto exception = findingNumbered(artifact.findings, finding).and_then([&](const Finding& found) {
        return FindingException::covering(found, artifact.inspection());
    });
    if (!exception)
        return;
    const auto ask = [id = artifact.id, finding,
                      listed = digestOf(artifact.findings)](Client& client, const QString& reason) {
        return doneIf(client.ask(AskForException{id, finding, listed, reason}));
    };
    auto* dialog = new ReasonDialog(
        m_link, this, Tr::tr("Propose an exception"),
        Tr::tr(
            "The administrators are asked to let %1 through from now on, as a warning, for such files under "
            "the policy %2. They see these words and your reason, but not the file, which stays as it is.")
            .arg(visible(exception->describe()), artifact.policy),
        ask, {Tr::tr("The receiver expects this content"), Tr::tr("It is a false alarm there")});
    dialog->leaveUnsigned(Tr::tr("Propose"), Tr::tr("Shown to the administrators"));
    connect(dialog, &WorkDialog::succeeded, this, [this] {
        emit notice(Tr::tr("Your proposal waits in Requests, for an administrator."), Tone::Plain);
    });
    dialog->open();
}

void Desk::propose()
{
    auto* dialog = new ProposeDialog(m_link, this, *m_review);
    connect(dialog, &ProposeDialog::proposed, this, [this](const ArtifactView& changes) {
        const bool passed = changes.state == ArtifactState::Candidate;
        emit notice((passed ? Tr::tr("%1 waits in Review, for an approval of its own.")
                            : Tr::tr("%1 is quarantined."))
                        .arg(changes.name),
                    passed ? Tone::Good : Tone::Warning);
        emit wanted({Place::Review, changes.id});
    });
    dialog->open();
}

void Desk::pin(const ProvenField& field)
{
    const auto edit = [artifact = m_review->artifact, field](Client& client) -> Result<PolicyView> {
        PolicyView policy = TRY(client.ask(GetPolicy{artifact.policy, artifact.tenant}));
        policy.text = TRY(withFieldPinned(orEmpty(policy.text), artifact.name, field));
        return policy;
    };
    m_link.run(this, edit, [this](const Result<PolicyView>& edited) {
        if (!edited) {
            emit notice(visible(edited.error().message), Tone::Bad);
            return;
        }
        auto* dialog
            = new ApplyDialog(m_link, this, Tr::tr("Pin the field"), orEmpty(edited->text), edited->version);
        connect(dialog, &WorkDialog::succeeded, this,
                [this](const QString& sentence) { emit notice(sentence, Tone::Good); });
        dialog->open();
    });
}

void Desk::toggleHold()
{
    if (m_review->artifact.heldBy)
        decideWithReason(*m_review, Action::Unhold,
                         Tr::tr("%1 will be erased when its time comes, which may be at once."),
                         Tr::tr("You lifted the hold on %1."));
    else
        decideWithReason(
            *m_review, Action::Hold,
            Tr::tr("Nobody and nothing will erase %1, or its task's inputs and output, until this hold "
                   "is lifted. It can still be sent."),
            Tr::tr("You placed a hold on %1."));
}

void Desk::stopChecking()
{
    m_link.run(
        this, [id = m_review->id()](Client& client) { return client.ask(StopCheck{id}); },
        [this](const Result<ArtifactView>& stopped) {
            emit notice(stopped ? Tr::tr("You stopped the checks, so the file is quarantined.")
                                : stopped.error().message,
                        stopped ? Tone::Plain : Tone::Bad);
        });
}

/// On a busy team the queue changes all the time, and seldom in the file that is on show.
void Desk::followQueue()
{
    const QJsonValue queued = encode(m_queue->view()->current());
    if (std::exchange(m_queued, queued) != queued || !m_review)
        fetchCurrent();
    else if (isVisible())
        m_recheck.ask();
}

void Desk::fetchCurrent()
{
    m_job.request_stop();
    const auto queued = m_queue->view()->current();
    if (queued)
        m_openedId.clear();
    const ArtifactId id = queued ? queued->id : m_openedId;
    if (id.isEmpty()) {
        display(fail(ErrorCode::NotFound, {}));
        return;
    }
    // Until the newly chosen file is on show, a quick keystroke must not decide on the last one.
    m_isLoading = !m_review || m_review->id() != id;
    updateCommands();
    m_job = m_link.run(
        this,
        [id, fetch = m_isLoading ? Review::fetch : Review::fetchAgain](Client& client) {
            return fetch(client, id);
        },
        [this](const Result<Review>& review) { display(review); });
}

void Desk::display(const Result<Review>& review)
{
    if (!m_review || !review || m_review->id() != review->id())
        m_findingsVisited = 0;
    m_review = review;
    m_isLoading = false;
    if (review) {
        m_artifact->display(*review);
        m_comments->display(*review);
        m_checks->display(*review);
        m_facts->display(factsOfReview(*review));
    }
    m_artifact->setVisible(review.has_value());
    m_evidence->setVisible(review.has_value());
    updateCommands();
}

void Desk::updateCommands()
{
    QString general;
    if (m_isLoading)
        general = Tr::tr("Loading…");
    else if (!m_review)
        general
            = m_review.error().message.isEmpty() ? Tr::tr("No file is selected.") : m_review.error().message;
    else if (!m_link.isConnected())
        general = Tr::tr("The executor is not connected.");

    const bool hasSteps = m_review && (m_review->artifact.sourceCount > 0 || m_review->artifact.session);
    m_timeline->button()->setVisible(hasSteps);
    m_timeline->disableBecause(hasSteps ? general : Tr::tr("This file's task made no request."));

    m_story->disableBecause(general);
    m_hold->setText(m_review && m_review->artifact.heldBy ? Tr::tr("Lift the hold…")
                                                          : Tr::tr("Place a hold…"));
    m_hold->hideBecause(m_link.holds(Role::Security) ? general
                                                     : Tr::tr("Only security staff can place a hold."));
    m_propose->button()->setVisible(m_review && !m_review->changeSets.empty());
    m_propose->disableBecause(general.isEmpty() ? m_review->proposalRefusal.value_or(Error()).message
                                                : general);

    for (CommandAction* command : {m_copy, m_redact}) {
        command->button()->setVisible(m_review && canBeCopied(m_review->artifact.mediaType));
        command->disableBecause(!general.isEmpty() ? general
                                : m_isCopying      ? Tr::tr("A copy is being made.")
                                                   : m_review->copyRefusal.value_or(Error()).message);
    }
    QString reason;
    for (const auto& [command, objection] : m_decisions) {
        reason = general.isEmpty() ? objection(*m_review) : general;
        command->disableBecause(reason);
    }
    if (!m_isLoading)
        m_whyNot->display(reason, Tone::Muted);
    emit commandsUpdated(general.isEmpty() ? &m_review->artifact : nullptr);
}

} // namespace countersign::ui
