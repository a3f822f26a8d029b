#pragma once

#include "platform/Home.h"

#include <QJsonObject>
#include <QWidget>

namespace countersign::ui {

/// Each shows, this once, a secret that its asker must pass on.
void showToken(QWidget* parent, const Home& home, const QJsonObject& agent);
void showInvitation(QWidget* parent, const QJsonObject& issued);

} // namespace countersign::ui
