#pragma once

#include "policy/Tools.h"

#include <QJsonObject>

namespace countersign::ui {

/// A server that has said which tools it has.
struct ProbedServer {
    QString name;
    QJsonObject keys; ///< Of its connector, as the policy is to have them.
    std::vector<ToolDefinition> tools;
};

} // namespace countersign::ui
