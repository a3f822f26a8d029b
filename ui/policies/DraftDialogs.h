#pragma once

#include "connection/Link.h"
#include "policy/PolicyText.h"

class QWidget;

namespace countersign::ui {

// What the policy editor asks in dialogs. Each is opened, and calls back only if it is confirmed.

void askForSample(Link& link, QWidget* parent, const std::function<void(const QJsonArray& columns)>& take);
/// A column that the policy has already keeps its rules.
QJsonArray withSampledColumns(const QJsonValue& existing, const QJsonArray& sampled, bool takesNamesOnly);

/// With no `connector`, it is for a server that the policy does not have yet.
void askForTools(Link& link, QWidget* parent, const PolicyText& policy, const QString& connector,
                 const std::function<void(const QString& connector, const QJsonObject& keys)>& take);

void askToDiscard(QWidget* parent, const std::function<void()>& discard);

} // namespace countersign::ui
