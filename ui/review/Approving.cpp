#include "review/Approving.h"

#include "api/Tasks.h"
#include "base/FileSet.h"
#include "base/Text.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "preview/Preview.h"
#include "review/ApprovalDialog.h"
#include "review/ArtifactPane.h"
#include "review/CurrentFile.h"
#include "review/FileSummary.h"
#include "theme/ButtonLook.h"
#include "theme/Wording.h"
#include "wording/PlainWords.h"

#include <QPushButton>

namespace countersign::ui {
namespace {

constexpr qsizetype kMostCaveats = 8;

struct ToSign {
    ReviewSet set;
    QStringList caveats;
    bool isOnlyCurrent = false;
};

QString refusalOfOffer(const Review& review)
{
    const auto offer = review.offer();
    return offer ? QString() : offer.error().message;
}

/// Each is fetched afresh, and must still be what was shown.
Result<ReviewSet> setAsShown(Client& client, const std::vector<ArtifactView>& shown)
{
    std::vector<Review> reviews;
    reviews.reserve(shown.size());
    for (const ArtifactView& file : shown) {
        reviews.push_back(TRY(shown.size() == 1 ? Review::fetch(client, file.id)
                                                : Review::fetchForVerdict(client, file.id)));
        if (const ArtifactView& now = reviews.back().artifact;
            now.sha256 != file.sha256 || digestOf(now.findings) != digestOf(file.findings))
            return fail(
                ErrorCode::ArtifactState,
                Tr::tr("%1 has been checked again since you saw it. Look at it once more.").arg(file.name));
    }
    return ReviewSet::of(client, std::move(reviews));
}

/// What else the task made, and will not go with these.
QString describeRestOfTask(Client& client, const ReviewSet& set)
{
    const ArtifactView& first = set.files.front().artifact;
    if (!isTasksOwn(first))
        return {};
    const TaskView task = client.ask(GetTask{first.task}).value_or(TaskView());
    QueueFiles others;
    QStringList waiting;
    for (const ArtifactView& file : task.artifacts) {
        others.push_back(&file);
        const auto isOrReplacesIt
            = [&](const Review& sent) { return sent.id() == file.id || standsFor(sent.artifact, file); };
        if (file.state == ArtifactState::Candidate && isTasksOwn(file)
            && std::ranges::none_of(set.files, isOrReplacesIt))
            waiting << visible(file.name);
    }
    waiting.sort();
    const QString rest = waiting.isEmpty() ? QString()
                                           : Tr::tr("This leaves out %1 of its task (%2). A link to a file "
                                                    "that is left out will lead nowhere.")
                                                 .arg(counted(waiting.size(), "waiting file"),
                                                      waiting.mid(0, kMostCaveats).join(", ")
                                                          + (waiting.size() > kMostCaveats ? ", …" : ""));
    return (describeHeldSiblings(first, others) + ' ' + rest).trimmed();
}

Result<ToSign> prepareSigning(Client& client, const Review& current,
                              const std::vector<ArtifactView>& together)
{
    ToSign prepared{.isOnlyCurrent = together.empty()};
    prepared.set = TRY(together.empty() ? ReviewSet::of(client, {current}) : setAsShown(client, together));
    if (const auto offer = prepared.set.offer(); !offer) {
        if (together.size() < 2 || !current.offer()
            || std::ranges::count(together, current.id(), &ArtifactView::id) == 0)
            return Failure(offer.error());
        prepared = {TRY(ReviewSet::of(client, {current})),
                    {marked(Tone::Warning, visible(Tr::tr("This signs only %1.").arg(current.artifact.name)
                                                   + ' ' + offer.error().message))},
                    true};
    }
    if (const QString rest = describeRestOfTask(client, prepared.set); !rest.isEmpty())
        prepared.caveats << marked(Tone::Warning, rest);
    return prepared;
}

} // namespace

Approving::Approving(Desk& desk)
    : QObject(&desk)
    , m_desk(desk)
{
    const auto isAlone = [this](const Review&) {
        return chosenFiles() ? QString() : Tr::tr("No other file of its task waits with it.");
    };
    m_approve = desk.addCommand(
        "approve", Tr::tr("Approve…"), Qt::CTRL | Qt::Key_Return,
        [this](const Review& review) { return objectionTo(review); },
        [this](const Review& review) { approveEntry(review); });
    setHint(styled(m_approve->button(), ButtonLook::Filled), describeKeys(m_approve->shortcut()));
    m_alone = desk.addCommand(
        "approveAlone", Tr::tr("Approve only this file…"), Qt::CTRL | Qt::SHIFT | Qt::Key_Return,
        [=](const Review& review) {
            return isAlone(review).isEmpty() ? refusalOfOffer(review) : isAlone(review);
        },
        [this](const Review& review) { askToSign(review, {}); });
    m_leaveOut = desk.addCommand(
        "leaveOut", Tr::tr("Leave this file out"), Qt::CTRL | Qt::SHIFT | Qt::Key_X, isAlone,
        [this](const Review& review) { m_desk.queue()->seen().toggleLeftOut(review.id()); });

    connect(&desk, &Desk::commandsUpdated, this, &Approving::reword);
    connect(&desk.link(), &Link::deliveriesChanged, this, &Approving::followDelivery);
    // A dialog about one file must not open over another.
    connect(desk.queue()->view()->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this] { m_job.request_stop(); });
}

std::optional<QueueFiles> Approving::chosenFiles() const
{
    QueueFiles files = m_desk.queue()->currentEntry();
    if (files.size() < 2 || !orEmpty(files.front()->mayApprove))
        return std::nullopt;
    std::erase_if(files,
                  [this](const ArtifactView* file) { return m_desk.queue()->seen().isLeftOut(file->id); });
    const auto isReplaced = [all = files](const ArtifactView* file) {
        return std::ranges::any_of(all, [&](const ArtifactView* other) { return standsFor(*other, *file); });
    };
    // Nothing is signed in place of the file on show.
    if (const auto current = m_desk.queue()->view()->current(); current && isReplaced(&*current))
        return std::nullopt;
    std::erase_if(files, isReplaced);
    return files;
}

/// From the current one on, and round from the top.
const ArtifactView* Approving::nextUnseen(const QueueFiles& files) const
{
    const QueueModel& queue = *m_desk.queue()->model();
    const qsizetype current = m_desk.queue()->view()->currentIndex().row();
    const ArtifactView* first = nullptr;
    for (const ArtifactView* file : files) {
        if (m_desk.queue()->seen().has(*file))
            continue;
        if (queue.keys().indexOf(file->id) >= current)
            return file;
        first = first ? first : file;
    }
    return first;
}

QString Approving::objectionTo(const Review& review) const
{
    const auto files = chosenFiles();
    if (!files)
        return refusalOfOffer(review);
    if (std::ssize(*files) > kMaxSetFiles)
        return Tr::tr("One signature takes %1 at most. Leave some out, or approve each alone.")
            .arg(counted(kMaxSetFiles, "file"));
    return files->empty() ? Tr::tr("You have left out every file.") : QString();
}

void Approving::reword(const Review& review)
{
    const QueueFiles files = chosenFiles().value_or(QueueFiles());
    m_approve->setText(files.empty()       ? Tr::tr("Approve…")
                       : nextUnseen(files) ? Tr::tr("Next unseen file")
                                           : Tr::tr("Approve %1…").arg(counted(std::ssize(files), "file")));
    m_leaveOut->setText(m_desk.queue()->seen().isLeftOut(review.id()) ? Tr::tr("Put this file back")
                                                                      : Tr::tr("Leave this file out"));
}

void Approving::approveEntry(const Review& review)
{
    const QueueFiles files = chosenFiles().value_or(QueueFiles());
    const ArtifactView* unseen = nextUnseen(files);
    if (!unseen) {
        askToSign(review, files);
        return;
    }
    if (unseen->id == review.id())
        emit m_desk.notice(
            Tr::tr("%1 has not been shown yet. If it cannot be, leave it out.").arg(visible(unseen->name)),
            Tone::Plain);
    const ArtifactId id = unseen->id;
    m_desk.pane()->preview()->showContent();
    m_desk.queue()->view()->reveal(id);
}

void Approving::askToSign(const Review& current, const QueueFiles& together)
{
    SeenFiles& seen = m_desk.queue()->seen();
    const QString ofCurrent = m_desk.pane()->caveat();
    seen.setCaveat(current.id(), ofCurrent);
    std::vector<ArtifactView> files;
    files.reserve(together.size());
    QStringList ofEach;
    for (const ArtifactView* file : together) {
        files.push_back(*file);
        for (const QString& line : seen.caveatOf(file->id).split('\n', Qt::SkipEmptyParts))
            ofEach << marked(Tone::Warning, visible(file->name) + ": " + line.section(' ', 1));
    }
    if (ofEach.size() > kMostCaveats + 1)
        ofEach = ofEach.first(kMostCaveats)
                 << marked(Tone::Warning,
                           Tr::tr("There are %L1 more such warnings.").arg(ofEach.size() - kMostCaveats));
    m_job.request_stop();
    m_job = m_desk.link().run(
        this, [current, files](Client& client) { return prepareSigning(client, current, files); },
        [this, ofCurrent, ofEach](const Result<ToSign>& prepared) {
            if (!prepared) {
                emit m_desk.notice(visible(prepared.error().message), Tone::Bad);
                return;
            }
            const QStringList caveats
                = prepared->caveats + (prepared->isOnlyCurrent ? QStringList(ofCurrent) : ofEach);
            auto* dialog
                = new ApprovalDialog(m_desk.link(), &m_desk, prepared->set, caveats.join('\n').trimmed());
            connect(dialog, &ApprovalDialog::approved, this, [this](const DeliveryView& delivery) {
                report(delivery);
                followDelivery();
                goToNextWaiting(delivery.artifacts());
            });
            dialog->open();
        });
}

/// The row after the last that waits may be one that is quarantined, or someone else's.
void Approving::goToNextWaiting(const QStringList& justSigned)
{
    const QueueModel& queue = *m_desk.queue()->model();
    const int from = std::max(m_desk.queue()->view()->currentIndex().row(), 0);
    for (int step = 0; step < queue.rowCount(); ++step) {
        if (const ArtifactView& file = queue.at((from + step) % queue.rowCount());
            waitsOnCaller(file) && !justSigned.contains(file.id)) {
            m_desk.queue()->view()->reveal(file.id);
            return;
        }
    }
}

void Approving::report(const DeliveryView& delivery)
{
    m_followed = delivery.isUnderWay() ? std::optional(delivery) : std::nullopt;
    const QString what
        = delivery.isSet() ? counted(std::ssize(delivery.artifacts()), "file") : visible(delivery.name);
    const QString where = plainDestination(delivery.destination);
    const QString news = delivery.state == DeliveryState::Verified
                             ? Tr::tr("Delivered %1 to %2.").arg(what, where)
                             : Tr::tr("Delivery of %1 to %2: %3. %4")
                                   .arg(what, where, nameOfState(delivery.state), delivery.detail);
    emit m_desk.notice(delivery.isHeld() ? QString() : news, toneOfState(delivery.state),
                       Target{Place::Sent, delivery.id});
}

void Approving::followDelivery()
{
    if (!m_followed)
        return;
    m_desk.link().run(
        this, [id = m_followed->id](Client& client) { return client.ask(GetDelivery{id}); },
        [this](const Result<DeliveryView>& latest) {
            if (latest && m_followed && latest->id == m_followed->id && *latest != *m_followed)
                report(*latest);
        });
}

} // namespace countersign::ui
