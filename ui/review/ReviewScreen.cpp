#include "review/ReviewScreen.h"

#include "base/Json.h"
#include "base/Text.h"
#include "common/Command.h"
#include "common/Facts.h"
#include "common/ReasonDialog.h"
#include "common/Wording.h"
#include "review/ApprovalDialog.h"
#include "review/ArtifactPane.h"
#include "review/ChecksView.h"
#include "review/QueuePane.h"

#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

namespace countersign::ui {
namespace {

Facts::List factsOfArtifact(const QJsonObject& artifact)
{
    const auto text = [&](const char* field) { return artifact[QLatin1String(field)].toString(); };
    const QMap<QString, QString> shared{
        {"nothing", "Nothing"}, {"output", "What it printed"}, {"files", "What it printed, and this file"}};
    Facts::List facts{
        {"Purpose", text("purpose")},
        {"Requester", text("requester")},
        {"Policy",
         QString("%1, version %2").arg(text("policy"), QString::number(artifact["policy_version"].toInt()))},
        {"Tenant", text("tenant")},
        {"Class", text("classification")},
        {"Shared back", shared.value(text("shares"))},
        {"Made", describeTime(artifact["created"])},
        {"Type", text("media_type")},
        {"Task", text("task")},
        {"Artifact", text("id")},
        {"SHA-256", text("sha256")}};
    for (const QJsonObject& decision : objectsOf(artifact["decisions"]))
        facts.emplace_back("Signed", QString("%1: %2. %3")
                                         .arg(decision["signer"].toString(), decision["action"].toString(),
                                              decision["reason"].toString()));
    return facts;
}

} // namespace

ReviewScreen::ReviewScreen(Link& link)
    : m_link(link)
    , m_queue(new QueuePane(link))
    , m_artifact(new ArtifactPane(link))
    , m_checks(named(new ChecksView, "checks", "Checks"))
    , m_facts(new Facts)
    , m_evidence(
          scrollingColumn({heading("Checks"), m_checks, plainLabel({}), heading("About this file"), m_facts}))
    , m_whyNot(named(new Paragraph, "whyNot", "Why this cannot be approved"))
    , m_approve(new Command(this, "approve", "Approve…", Qt::CTRL | Qt::Key_Return))
    , m_reject(new Command(this, "reject", "Reject…", Qt::CTRL | Qt::Key_R))
{
    for (QWidget* pane : std::initializer_list<QWidget*>{m_artifact, m_evidence}) {
        QSizePolicy policy = pane->sizePolicy();
        policy.setRetainSizeWhenHidden(true);
        pane->setSizePolicy(policy);
    }
    setPanes(
        {{m_queue, 250}, {stackOf({m_artifact}, 0), 0}, {stackOf({m_evidence, makeDecisionBar()}, 0), 300}});
    setFocusProxy(m_queue);

    auto* find = new QAction("Search the queue", this);
    find->setShortcut(QKeySequence::Find);
    addAction(find);
    connect(find, &QAction::triggered, m_queue, &QueuePane::focusSearch);
    connect(m_approve, &QAction::triggered, this, &ReviewScreen::approve);
    connect(m_reject, &QAction::triggered, this, &ReviewScreen::reject);
    connect(m_checks, &ChecksView::rowChosen, m_artifact, &ArtifactPane::goToRow);
    connect(m_queue->view(), &RecordView::currentRecordChanged, this, &ReviewScreen::fetchCurrent);
    connect(&link, &Link::changed, this, &ReviewScreen::followDelivery);
    connect(&link, &Link::disconnected, this, &ReviewScreen::updateCommands);
    connect(m_queue->model(), &RecordModel::refreshed, this, [this, queue = m_queue->model()] {
        const QString count = QString::number(queue->rowCount()) + (queue->canFetchMore({}) ? "+" : "");
        emit waitingChanged(queue->rowCount() > 0 ? count : QString());
    });
    display(m_review);
}

QWidget* ReviewScreen::makeDecisionBar()
{
    emphasise(m_approve->button(), 1);
    auto* buttons = new QHBoxLayout;
    for (const Command* command : {m_reject, m_approve}) {
        command->button()->setMinimumHeight(32);
        buttons->addWidget(command->button(), command == m_approve ? 3 : 2);
    }
    auto* bar = new QWidget;
    auto* layout = new QVBoxLayout(bar);
    layout->setContentsMargins(12, 6, 12, 10);
    layout->addWidget(m_whyNot);
    layout->addLayout(buttons);
    return bar;
}

void ReviewScreen::open(const QString& artifactId)
{
    m_artifact->show();
    m_artifact->setFocus();
    m_openedId = artifactId;
    m_queue->view()->letGo();
    fetchCurrent();
}

void ReviewScreen::fetchCurrent()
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
    if (!m_review || m_review->id() != id) {
        m_approve->disableBecause("Loading…");
        m_reject->disableBecause("Loading…");
    }
    m_job = m_link.run(
        this, [id](Session& session) { return Review::fetch(session, id); },
        [this](const Result<Review>& review) { display(review); });
}

void ReviewScreen::display(const Result<Review>& review)
{
    m_review = review;
    if (review) {
        m_artifact->display(*review);
        m_checks->display(*review);
        m_facts->display(factsOfArtifact(review->artifact));
    }
    m_artifact->setVisible(review.has_value());
    m_evidence->setVisible(review.has_value());
    updateCommands();
}

void ReviewScreen::updateCommands()
{
    QString noDecision;
    if (!m_review)
        noDecision = m_review.error().message.isEmpty() ? "No file is selected." : m_review.error().message;
    else if (!m_link.isConnected())
        noDecision = "The executor is not connected.";
    QString noApproval = noDecision;
    if (noDecision.isEmpty()) {
        const auto offer = m_review->offer();
        noApproval = offer ? QString() : offer.error().message;
    }
    m_reject->disableBecause(noDecision);
    m_approve->disableBecause(noApproval);
    m_whyNot->display(noApproval, Tone::Muted);
}

void ReviewScreen::approve()
{
    auto* dialog = new ApprovalDialog(m_link, this, *m_review, m_artifact->caveat());
    connect(dialog, &WorkDialog::succeeded, this, [this](const QJsonObject& delivery) {
        report(delivery);
        followDelivery();
    });
    dialog->open();
}

void ReviewScreen::reject()
{
    const QString name = visible(m_review->artifact["name"].toString());
    auto* dialog = new ReasonDialog(m_link, this, "Reject",
                                    QString("%1 will leave the queue, and can never be sent.").arg(name),
                                    [review = *m_review](Session& session, const QString& reason) {
                                        return submitRefusal(session, review, Action::Reject, reason);
                                    });
    connect(dialog, &WorkDialog::succeeded, this,
            [=, this] { emit notice(QString("You rejected %1.").arg(name), Tone::Plain); });
    dialog->open();
}

void ReviewScreen::report(const QJsonObject& delivery)
{
    m_followed = delivery;
    const QString state = delivery["state"].toString();
    const QString subject
        = visible(delivery["name"].toString()) + " to " + delivery["destination"].toString();
    const QString headline
        = state == "verified" ? "Delivered " + subject : QString("Delivery of %1: %2").arg(subject, state);
    emit notice(headline + ". " + delivery["detail"].toString(), toneOfState(state));
}

void ReviewScreen::followDelivery()
{
    const auto isUnderWay
        = [this] { return m_followed.value("state") == "waiting" || m_followed.value("state") == "sending"; };
    if (!isUnderWay())
        return;
    m_link.run(
        this,
        [id = m_followed.value("id").toString()](Session& session) {
            return session.call("delivery.get", {{"id", id}});
        },
        [this, isUnderWay](const Result<QJsonObject>& latest) {
            if (latest && isUnderWay() && latest->value("id") == m_followed.value("id")
                && *latest != m_followed)
                report(*latest);
        });
}

} // namespace countersign::ui
