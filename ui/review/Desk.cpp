#include "review/Desk.h"

#include "base/Json.h"
#include "base/Text.h"
#include "common/Command.h"
#include "common/Facts.h"
#include "common/ReasonDialog.h"
#include "common/Wording.h"
#include "findings/CleanCopy.h"
#include "review/ArtifactPane.h"
#include "review/ChecksView.h"
#include "review/ProposeDialog.h"
#include "review/QueuePane.h"

#include "base/Units.h"
#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

namespace countersign::ui {
namespace {

QString describeDecision(const QJsonObject& decision)
{
    return QString("%1, by %2 on %3. %4")
        .arg(decision["action"].toString(), decision["signer"].toString(), describeTime(decision["time"]),
             decision["reason"].toString());
}

QString describeSources(const QJsonObject& artifact)
{
    const std::vector<QJsonObject> sources = objectsOf(artifact["sources"]);
    if (sources.empty())
        return {};
    QStringList parts{counted(artifact["source_count"].toInteger(), "request")};
    for (const char* state : {"refused", "failed", "withheld"}) {
        if (const auto count = std::ranges::count_if(
                sources, [&](const QJsonObject& source) { return source["state"] == state; }))
            parts << QString("%L1 %2").arg(count).arg(state);
    }
    return parts.join(", ");
}

Facts::List factsOfReview(const Review& review)
{
    const QJsonObject& artifact = review.artifact;
    const auto text = [&](const char* field) { return artifact[QLatin1String(field)].toString(); };
    const QMap<QString, QString> shared{
        {"nothing", "Nothing"}, {"output", "What it printed"}, {"files", "What it printed, and this file"}};
    Facts::List facts;
    for (const QJsonObject& decision : objectsOf(artifact["decisions"]))
        facts.emplace_back("Signed", describeDecision(decision));
    facts.emplace_back("Clean copy of", text("original"));
    facts.emplace_back("Proposed from", text("report"));
    for (const QJsonObject& copy : objectsOf(artifact["clean_copies"]))
        facts.emplace_back("Clean copy", copy["id"].toString() + ", " + copy["state"].toString());
    for (const QJsonObject& decision : review.decisionsOnSameBytes)
        facts.emplace_back("Same bytes", describeDecision(decision));
    facts.insert(
        facts.end(),
        {{"Purpose", text("purpose")},
         {"Sources", describeSources(artifact)},
         {artifact.contains("report")      ? "Proposed by"
          : artifact["submitted"].toBool() ? "Submitted by"
                                           : "Requester",
          text("requester")},
         {"Policy",
          QString("%1, version %2").arg(text("policy"), QString::number(artifact["policy_version"].toInt()))},
         {"Tenant", text("tenant")},
         {"Class", text("classification")},
         {"Shared back", artifact["submitted"].toBool() ? QString() : shared.value(text("shares"))},
         {"Made", describeTime(artifact["created"])},
         {"Kept until", artifact.contains("held_by") ? text("held_by") + "'s hold is lifted"
                                                     : describeTime(artifact["expires"])},
         {"Type", text("media_type")},
         {"Task", text("task")},
         {"Artifact", text("id")},
         {"SHA-256", text("sha256")}});
    return facts;
}

} // namespace

Desk::Desk(Link& link, QueuePane* queue)
    : m_link(link)
    , m_queue(queue)
    , m_artifact(new ArtifactPane(link))
    , m_checks(named(new ChecksView, "checks", "Checks"))
    , m_facts(named(new Facts, "facts", "About this file"))
    , m_timeline(new Command(this, "openTimeline", "Open its timeline", Qt::CTRL | Qt::Key_T))
    , m_story(new Command(this, "story", "Tell its story", Qt::CTRL | Qt::Key_H))
    , m_hold(new Command(this, "hold", "Place a hold…", Qt::CTRL | Qt::SHIFT | Qt::Key_H))
    , m_evidence(scrollingColumn({heading("Checks"), m_checks, plainLabel({}), heading("About this file"),
                                  m_facts, m_timeline->button(), m_story->button(), m_hold->button()}))
    , m_whyNot(named(new Paragraph, "whyNot", "Why this cannot be decided"))
    , m_buttons(new QHBoxLayout)
    , m_copy(new Command(this, "cleanCopy", "Make a clean copy", Qt::CTRL | Qt::Key_K))
    , m_propose(new Command(this, "propose", "Propose changes…", Qt::CTRL | Qt::Key_U))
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
    barLayout->addWidget(m_copy->button());
    barLayout->addWidget(m_propose->button());
    barLayout->addLayout(m_buttons);
    setPanes({{m_queue, 250}, {stackOf({m_artifact}, 0), 0}, {stackOf({m_evidence, bar}, 0), 300}});
    setFocusProxy(m_queue);

    auto* find = new QAction("Search the queue", this);
    find->setShortcut(QKeySequence::Find);
    addAction(find);
    connect(find, &QAction::triggered, m_queue, &QueuePane::focusSearch);
    connect(m_checks, &ChecksView::findingChosen, m_artifact, &ArtifactPane::goTo);
    connect(m_queue->view(), &RecordView::currentRecordChanged, this, &Desk::fetchCurrent);
    connect(m_checks, &ChecksView::stopWanted, this, &Desk::stopChecking);
    connect(m_copy, &QAction::triggered, this, &Desk::makeCopy);
    connect(m_propose, &QAction::triggered, this, &Desk::propose);
    connect(m_hold, &QAction::triggered, this, &Desk::toggleHold);
    connect(m_story, &QAction::triggered, this, [this] { emit storyWanted(m_review->id()); });
    connect(m_timeline, &QAction::triggered, this,
            [this] { emit taskWanted(m_review->artifact.value("task").toString()); });
    m_poll.setSingleShot(true);
    connect(&m_poll, &QTimer::timeout, this, &Desk::fetchCurrent);
    connect(&link, &Link::disconnected, this, &Desk::updateCommands);
    connect(m_queue->model(), &RecordModel::refreshed, this, [this, model = m_queue->model()] {
        const QString count = QString::number(model->rowCount()) + (model->canFetchMore({}) ? "+" : "");
        emit waitingChanged(model->rowCount() > 0 ? count : QString());
    });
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

void Desk::addDecision(Command* command, Objection objection,
                       const std::function<void(const Review&)>& decide)
{
    command->button()->setMinimumHeight(32);
    m_buttons->addWidget(command->button());
    m_decisions.emplace_back(command, std::move(objection));
    connect(command, &QAction::triggered, this, [this, decide] { decide(*m_review); });
    updateCommands();
}

void Desk::decideWithReason(const Review& review, Action action, const QString& consequence,
                            const QString& done, const QStringList& reasons)
{
    const QString name = visible(review.artifact["name"].toString());
    const QString verb = capitalised(nameOf(action));
    const auto decide = [=](Session& session, const QString& reason) {
        return submitVerdict(session, review, action, reason);
    };
    auto* dialog = new ReasonDialog(m_link, this, verb, consequence.arg(name), decide, reasons);
    connect(dialog, &WorkDialog::succeeded, this, [=, this] { emit notice(done.arg(name), Tone::Plain); });
    dialog->open();
}

void Desk::addReject(const QStringList& reasons)
{
    addDecision(
        new Command(this, "reject", "Reject…", Qt::CTRL | Qt::Key_R),
        [](const Review& review) {
            return review.artifact["state"] == "rejected" ? "This file was rejected already." : "";
        },
        [=, this](const Review& review) {
            decideWithReason(review, Action::Reject, "%1 will leave the queue, and can never be sent.",
                             "You rejected %1.", reasons);
        });
}

QString Desk::caveat() const
{
    return m_artifact->caveat();
}

void Desk::makeCopy()
{
    const QString name = visible(m_review->artifact.value("name").toString());
    m_isCopying = true;
    updateCommands();
    emit notice(QString("Making a clean copy of %1…").arg(name), Tone::Plain);
    m_link.run(
        this, [id = m_review->id()](Session& session) { return makeCleanCopy(session, id); },
        [this, name](const Result<QJsonObject>& copy) {
            m_isCopying = false;
            updateCommands();
            if (!copy)
                emit notice(visible(copy.error().message), Tone::Bad);
            else if (copy->value("state") == "quarantined")
                emit notice(QString("The clean copy of %1 is quarantined too, for %2.")
                                .arg(name, visible(causesOf(*copy).join(", "))),
                            Tone::Warning);
            else if (copy->value("state") == "candidate")
                emit notice(QString("The clean copy of %1 passed its checks, and waits in Review.").arg(name),
                            Tone::Good);
            else
                emit notice(QString("The clean copy of %1 was %2 already.")
                                .arg(name, copy->value("state").toString()),
                            Tone::Plain);
        });
}

void Desk::propose()
{
    auto* dialog = new ProposeDialog(m_link, this, *m_review);
    connect(dialog, &WorkDialog::succeeded, this, [this](const QJsonObject& changes) {
        const bool passed = changes["state"] == "candidate";
        emit notice(changes["name"].toString()
                        + (passed ? " waits in Review, for an approval of its own." : " is quarantined."),
                    passed ? Tone::Good : Tone::Warning);
        emit artifactWanted(changes["id"].toString());
    });
    dialog->open();
}

void Desk::toggleHold()
{
    if (m_review->artifact.contains("held_by"))
        decideWithReason(*m_review, Action::Unhold,
                         "%1 will be erased when its time comes, which may be at once.",
                         "You lifted the hold on %1.");
    else
        decideWithReason(*m_review, Action::Hold,
                         "Nobody and nothing will erase %1, or its task's inputs and output, until this hold "
                         "is lifted. It can still be sent.",
                         "You placed a hold on %1.");
}

void Desk::stopChecking()
{
    m_link.run(
        this, [id = m_review->id()](Session& session) { return session.call("check.stop", {{"id", id}}); },
        [this](const Result<QJsonObject>& stopped) {
            emit notice(stopped ? "You stopped the checks, so the file is quarantined."
                                : stopped.error().message,
                        stopped ? Tone::Plain : Tone::Bad);
        });
}

void Desk::fetchCurrent()
{
    m_job.request_stop();
    const QJsonObject queued = m_queue->view()->current();
    if (!queued.isEmpty())
        m_openedId.clear();
    const QString id = queued["id"].toString(m_openedId);
    if (id.isEmpty()) {
        display(fail(ErrorCode::NotFound, {}));
        return;
    }
    // Until the newly chosen file is on show, a quick keystroke must not decide on the last one.
    m_isLoading = !m_review || m_review->id() != id;
    updateCommands();
    m_job = m_link.run(
        this, [id](Session& session) { return Review::fetch(session, id); },
        [this](const Result<Review>& review) { display(review); });
}

void Desk::display(const Result<Review>& review)
{
    m_review = review;
    m_isLoading = false;
    if (review) {
        m_artifact->display(*review);
        m_checks->display(*review);
        m_facts->display(factsOfReview(*review));
        if (review->artifact["state"] == "checking")
            m_poll.start(400ms);
    }
    m_artifact->setVisible(review.has_value());
    m_evidence->setVisible(review.has_value());
    updateCommands();
}

void Desk::updateCommands()
{
    QString general;
    if (m_isLoading)
        general = "Loading…";
    else if (!m_review)
        general = m_review.error().message.isEmpty() ? "No file is selected." : m_review.error().message;
    else if (!m_link.isConnected())
        general = "The executor is not connected.";

    const bool hasSources = m_review && m_review->artifact.value("source_count").toInteger() > 0;
    m_timeline->button()->setVisible(hasSources);
    m_timeline->disableBecause(hasSources ? general : "This file's task made no request.");

    m_story->disableBecause(general);
    m_hold->setText(m_review && m_review->artifact.contains("held_by") ? "Lift the hold…" : "Place a hold…");
    m_hold->hideBecause(m_link.holds(Role::Security) ? general : "Only security staff can place a hold.");
    m_propose->button()->setVisible(m_review && !m_review->changeSets.empty());
    m_propose->disableBecause(general.isEmpty() ? m_review->proposalRefusal.value_or(Error()).message
                                                : general);

    const bool hasCopy
        = m_review
          && cleanCopyKindOf(m_review->artifact.value("media_type").toString()) != CleanCopyKind::None
          && !m_review->artifact.contains("original");
    m_copy->button()->setVisible(hasCopy);
    m_copy->disableBecause(!general.isEmpty() ? general
                           : m_isCopying      ? "A copy is being made."
                                              : m_review->copyRefusal.value_or(Error()).message);

    QString reason;
    for (const auto& [command, objection] : m_decisions) {
        reason = general.isEmpty() ? objection(*m_review) : general;
        command->disableBecause(reason);
    }
    if (!m_isLoading)
        m_whyNot->display(reason, Tone::Muted);
}

} // namespace countersign::ui
