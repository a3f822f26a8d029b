#pragma once

#include "operations/Invitations.h"
#include "platform/Home.h"

#include <QDialog>
#include <QJsonObject>
#include <QWidget>

namespace countersign::ui {

/// Each shows, this once, a secret that its asker must pass on.
QDialog* showToken(QWidget* parent, const Home& home, const NewAgent& agent);
void showInvitation(QWidget* parent, const IssuedInvitation& issued);

} // namespace countersign::ui
