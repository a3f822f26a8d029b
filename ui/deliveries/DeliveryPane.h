#pragma once

#include "api/ArtifactView.h"
#include "connection/Link.h"

#include <QTimer>
#include <QWidget>

class QPushButton;
class QVBoxLayout;

namespace countersign::ui {

class Chip;
class Facts;
class Label;
class Paragraph;
class TextView;

/// One delivery: what became of it, what can be done about that, where it went and which files it holds.
class DeliveryPane : public QWidget {
    Q_OBJECT

public:
    /// `remedies` go under the outcome, and `records` under the files.
    DeliveryPane(Link& link, const QList<QWidget*>& remedies, const QList<QWidget*>& records);

    void display(const DeliveryView& delivery, bool mayOpenFiles);

signals:
    void fileWanted(const QString& artifactId);

private:
    void showOutcome();
    void showReply();
    void showFiles();
    void showIds();

    Link& m_link;
    DeliveryView m_delivery;
    bool m_mayOpenFiles = false;
    Paragraph* m_title;
    Chip* m_state;
    Label* m_when;
    Paragraph* m_outcome;
    Paragraph* m_advice;
    QList<QWidget*> m_remedies;
    QWidget* m_remedyRow;
    Facts* m_facts;
    Label* m_replyTitle;
    TextView* m_reply;
    QWidget* m_replyPart;
    Label* m_filesTitle;
    QWidget* m_files = new QWidget;
    QPushButton* m_idsButton;
    Facts* m_ids;
    QTimer m_countdown;
};

} // namespace countersign::ui
