#include "review/Desk.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "deliveries/RouteView.h"
#include "preview/Preview.h"
#include "review/ArtifactPane.h"
#include "review/CurrentFile.h"
#include "review/FileSummary.h"
#include "review/QueuePane.h"
#include "widgets/EmptyState.h"
#include "widgets/Layouts.h"
#include "widgets/PageHeader.h"
#include "widgets/Paragraph.h"

#include <QPushButton>

namespace countersign::ui {

Desk::Desk(Link& link, QueueKind kind)
    : m_link(link)
    , m_queue(new QueuePane(link, kind))
    , m_current(new CurrentFile(link, m_queue, this))
    , m_header(named(new PageHeader, "header", {}))
    , m_whyNot(named(new Paragraph, "whyNot", Tr::tr("What stands in the way")))
    , m_whyNotRow(padded(columnOf({m_whyNot}), {20, 0, 20, 10}))
    , m_route(new RouteView)
    , m_routeRow(padded(columnOf({m_route}), {20, 0, 20, 10}))
    , m_pane(new ArtifactPane(link))
    , m_file(stackOf({m_header, m_whyNotRow, m_routeRow, m_pane}, 3))
    , m_absence(new EmptyState)
{
    m_absence->setObjectName("noFile");
    setPanes({{m_queue, dp(236)}, {stackOf({m_file, m_absence}, -1), 0}});
    setFocusProxy(m_queue);
    addShortcut(this, Tr::tr("Switch between the queue and the file"), Qt::Key_F6, [this] {
        m_pane->isAncestorOf(focusWidget()) ? m_queue->setFocus() : m_pane->focusContent();
    });
    connect(m_current, &CurrentFile::changed, this, &Desk::showFile);
    connect(m_current, &CurrentFile::objectionChanged, this, &Desk::updateCommands);
    connect(m_queue->model(), &ListModel::refreshed, this, &Desk::updateCommands);
    connect(&m_queue->seen(), &SeenFiles::changed, this, &Desk::updateCommands);
    connect(m_pane->preview(), &Preview::shown, this, &Desk::noteShown);
    showFile();
}

void Desk::open(const QString& id)
{
    m_current->open(id);
}

CommandAction* Desk::addCommand(const QString& name, const QString& text, const QKeySequence& keys,
                                Objection objection, const std::function<void(const Review&)>& act)
{
    auto* command = new CommandAction(this, name, text, keys);
    m_commands.emplace_back(command, std::move(objection));
    connect(command, &QAction::triggered, this, [this, act] { act(Review(*m_current->review())); });
    return command;
}

QList<QAction*> Desk::addHistoryCommands()
{
    const auto hasNoSteps = [](const Review& review) {
        return review.artifact.sourceCount > 0 || review.artifact.session
                   ? QString()
                   : Tr::tr("This file's task made no request.");
    };
    return {addCommand("openTimeline", Tr::tr("Open its timeline"), Qt::CTRL | Qt::Key_T, hasNoSteps,
                       [this](const Review& review) {
                           emit wanted({Place::Tasks, review.artifact.task, "showTimeline"});
                       }),
            addCommand("story", Tr::tr("Tell its story"), Qt::CTRL | Qt::Key_H, {},
                       [this](const Review& review) { emit wanted({Place::Audit, review.id()}); })};
}

void Desk::offerCommands(const QList<CommandAction*>& buttons, const QList<QAction*>& seldomUsed,
                         const CommandAction* explained)
{
    const QList<QAction*> listed = seldomUsed + QList<QAction*>{nullptr} + addHistoryCommands();
    m_header->add(overflowButton(listed));
    for (const CommandAction* command : buttons)
        m_header->add(command);
    offerInContextMenu(m_queue->view(),
                       QList<QAction*>(buttons.rbegin(), buttons.rend()) + QList<QAction*>{nullptr} + listed);
    m_explained = explained;
    updateCommands();
}

void Desk::showFile()
{
    const Result<Review>& review = m_current->review();
    const ArtifactId id = review ? review->id() : ArtifactId();
    if (const ArtifactId left = std::exchange(m_shownId, id); left != id && !left.isEmpty())
        m_queue->seen().setCaveat(left, m_pane->caveat());
    m_absence->setVisible(!review);
    if (review) {
        m_header->display(titleOf(review->artifact), summaryOfFile(m_link, *review));
        m_route->display(destinationOfAction(*review));
        m_routeRow->setHidden(m_route->isHidden());
        m_pane->display(*review, m_current->kept());
    }
    m_file->setVisible(review.has_value());
}

void Desk::noteShown(const QString& id)
{
    if (id != m_shownId)
        return;
    m_queue->seen().noteShown(m_current->review()->artifact);
    m_current->readAhead();
}

void Desk::explainAbsence()
{
    const QueueModel* queue = m_queue->model();
    const QString problem = m_current->review().error().message;
    m_absence->offer({}, {});
    if (m_current->isLoading()) {
        m_absence->display({}, Tr::tr("Loading…"));
    } else if (!problem.isEmpty()) {
        m_absence->display(Tr::tr("This file could not be opened"), problem, Icon::File);
        m_absence->offer(Tr::tr("Try again"), [this] { m_current->fetch(); });
    } else if (!queue->isLoaded() || queue->problem() || queue->rowCount() > 0) {
        m_absence->display({}); // The queue says why.
    } else if (m_queue->isSearching()) {
        m_absence->display(Tr::tr("No waiting file matches"),
                           Tr::tr("Ctrl+K also finds files that have been decided."), Icon::Search);
        m_absence->offer(Tr::tr("Clear the search"), [this] { m_queue->clearSearch(); });
    } else if (m_queue->kind() == QueueKind::Quarantine) {
        m_absence->display(
            Tr::tr("All clear"),
            Tr::tr("A file that fails its checks is held here, until someone mends, releases or rejects it."),
            Icon::Quarantine);
        m_absence->offer(Tr::tr("Go to Review"), [this] { emit wanted({Place::Review}); });
    } else {
        m_absence->display(Tr::tr("You are up to date"),
                           Tr::tr("Files that need your signature appear here."), Icon::Review);
        m_absence->offer(Tr::tr("Go to Tasks"), [this] { emit wanted({Place::Tasks}); });
    }
}

QString Desk::describeSiblings() const
{
    const ArtifactView& file = m_current->review()->artifact;
    if (file.state != ArtifactState::Candidate)
        return {};
    QueueFiles queued;
    queued.reserve(m_queue->model()->rowCount());
    for (int row = 0; row < m_queue->model()->rowCount(); ++row)
        queued.push_back(&m_queue->model()->at(row));
    return describeHeldSiblings(file, queued);
}

void Desk::updateCommands()
{
    const Result<Review>& review = m_current->review();
    const QString general = m_current->objection();
    QString whyNot;
    for (const auto& [command, objection] : m_commands) {
        const QString own = review && objection ? objection(*review) : QString();
        command->disableBecause(general.isEmpty() ? own : general);
        if (command == m_explained && review && review->artifact.state != ArtifactState::Returned)
            whyNot = general.isEmpty() || m_current->isLoading() ? own : general;
    }
    if (!review) {
        explainAbsence();
        return;
    }
    whyNot = (describeWaitingCopy(review->artifact) + ' ' + whyNot).trimmed();
    const QString doubts
        = (orEmpty(review->artifact.differences) << (whyNot.isEmpty() ? describeSiblings() : QString()))
              .join(' ')
              .trimmed();
    const QString words
        = doubts.isEmpty() ? whyNot : marked(Tone::Warning, (visible(doubts) + ' ' + whyNot).trimmed());
    m_whyNot->display(words, doubts.isEmpty() ? Tone::Muted : Tone::Warning);
    m_whyNotRow->setVisible(!words.isEmpty());
    emit commandsUpdated(*review);
}

} // namespace countersign::ui
