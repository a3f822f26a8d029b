#pragma once

#include "connection/Link.h"
#include "operations/Review.h"
#include "review/QueueEntries.h"
#include "widgets/CommandAction.h"
#include "widgets/Screen.h"

namespace countersign::ui {

class ArtifactPane;
class CurrentFile;
class EmptyState;
class PageHeader;
class Paragraph;
class QueuePane;
class RouteView;

/// A queue, and beside it the current file under what can be done with it. The commands come from the screen.
class Desk : public Screen {
    Q_OBJECT

public:
    /// Why this person cannot do something to this file. Empty if they can.
    using Objection = std::function<QString(const Review&)>;

    /// A file, which may have left the queue, or a task.
    void open(const QString& id) override;

    /// It acts on the file that is on show, and only while that is up to date.
    CommandAction* addCommand(const QString& name, const QString& text, const QKeySequence& keys,
                              Objection objection, const std::function<void(const Review&)>& act);
    void updateCommands();

    Link& link() const { return m_link; }
    QueuePane* queue() const { return m_queue; }
    ArtifactPane* pane() const { return m_pane; }
    CurrentFile* current() const { return m_current; }

signals:
    /// For commands whose words or presence depend on the file.
    void commandsUpdated(const countersign::Review& review);

protected:
    Desk(Link& link, QueueKind kind);

    /// `buttons` go from left to right, and `seldomUsed` in a menu. The objection to `explained` is spelled
    /// out.
    void offerCommands(const QList<CommandAction*>& buttons, const QList<QAction*>& seldomUsed,
                       const CommandAction* explained);

private:
    QList<QAction*> addHistoryCommands();
    void showFile();
    void explainAbsence();
    void noteShown(const QString& id);
    QString describeSiblings() const;

    Link& m_link;
    QueuePane* m_queue;
    CurrentFile* m_current;
    PageHeader* m_header;
    Paragraph* m_whyNot;
    QWidget* m_whyNotRow;
    RouteView* m_route;
    QWidget* m_routeRow;
    ArtifactPane* m_pane;
    QWidget* m_file;
    EmptyState* m_absence;
    ArtifactId m_shownId;
    std::vector<std::pair<CommandAction*, Objection>> m_commands;
    const CommandAction* m_explained = nullptr;
};

} // namespace countersign::ui
