#include "people/HandOver.h"

#include "base/Tr.h"
#include "operations/Administration.h"
#include "theme/Wording.h"
#include "widgets/Card.h"
#include "widgets/TextView.h"
#include "widgets/WorkDialog.h"
#include "wording/PlainWords.h"

#include <QClipboard>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QJsonDocument>
#include <QPushButton>
#include <QVBoxLayout>

namespace countersign::ui {

namespace {

QDialog* makeHandOver(QWidget* parent, const QString& title)
{
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle(title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    return dialog;
}

QWidget* secretLine(const QString& text, const QString& name, const QString& spokenName)
{
    auto* line = named(new Paragraph(text), name, spokenName);
    line->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    auto* card = new Card;
    card->body()->addWidget(line);
    card->setProperty("isVerbatim", true);
    return card;
}

QPushButton* copyButton(QDialog* dialog, const QString& text, const QString& name, const QString& label)
{
    auto* button = named(new QPushButton(label), name, label);
    QObject::connect(button, &QPushButton::clicked, dialog, [=] {
        QGuiApplication::clipboard()->setText(text);
        dialog->accept();
    });
    return button;
}

void openHandOver(QDialog* dialog, const QList<QWidget*>& parts, QPushButton* copy)
{
    layOutDialog(dialog, parts, copy);
    dialog->findChild<QPushButton*>("cancel")->setText(Tr::tr("Close"));
    copy->setFocus();
    dialog->open();
}

} // namespace

QDialog* showToken(QWidget* parent, const Home& home, const NewAgent& agent)
{
    QDialog* dialog = makeHandOver(parent, Tr::tr("The token of %1").arg(agent.name));
    const QString variables = describeEnvironment(agentEnvironment(home, agent.token));
    const QString configuration
        = QString::fromUtf8(QJsonDocument(mcpConfiguration(home, agent.token)).toJson());
    auto* forMcp = new TextView("mcpConfiguration", Tr::tr("Configuration for an MCP client"));
    forMcp->display(configuration, {});
    forMcp->setProperty("isVerbatim", true);
    forMcp->setFrameShape(QFrame::StyledPanel);
    forMcp->setFixedHeight(dp(150));
    QPushButton* copyConfiguration
        = copyButton(dialog, configuration, "copyConfiguration", Tr::tr("Copy the configuration"));
    copyConfiguration->setAutoDefault(false);
    copyConfiguration->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    openHandOver(dialog,
                 {new Paragraph(Tr::tr(
                      "Give the agent this setting. It is shown only now, and cannot be looked up later.")),
                  secretLine(variables, "token", Tr::tr("The token")),
                  new Paragraph(
                      home.remote()
                          ? Tr::tr("Or paste this into the configuration of an MCP client, on any machine "
                                   "that has Countersign.")
                          : Tr::tr("Or paste this into the configuration of an MCP client on this machine.")),
                  forMcp, copyConfiguration},
                 copyButton(dialog, variables, "confirm", Tr::tr("Copy the token")));
    return dialog;
}

void showInvitation(QWidget* parent, const IssuedInvitation& issued)
{
    const QString name = issued.displayName.value_or(issued.name);
    const QString& line = issued.invitation;
    QDialog* dialog = makeHandOver(parent, Tr::tr("The invitation for %1").arg(name));
    openHandOver(
        dialog,
        {new Paragraph(Tr::tr("Give this to %1, privately: whoever uses it first becomes them. It is shown "
                              "only now, and works once, until %2. They choose “I have an invitation to a "
                              "team” in their console, and paste it.")
                           .arg(name, plainMoment(issued.expires))),
         secretLine(line, "invitation", Tr::tr("The invitation"))},
        copyButton(dialog, line, "confirm", Tr::tr("Copy the invitation")));
}

} // namespace countersign::ui
