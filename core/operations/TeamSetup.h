#pragma once

#include "client/Client.h"
#include "operations/Backups.h"

namespace countersign {

struct TeamPlan {
    TeamAddress address;
    QString listen; ///< Empty for every address of this machine.
    QString syslog;
    // Both, or neither for a certificate that is made here.
    QString certificate;
    QString key;
    QString backup; ///< Of a personal install, to start from.
    // Without one.
    QString tenant;
    QString firstPerson;
    BackupKeys backupKeys;
};

/// Makes an unused home a team's. The answer has its `address`, and the first person's `invitation` if there
/// is one. The executor is left stopped.
Result<QJsonObject> setUpTeam(const Home& home, const TeamPlan& plan);

/// As the home's owner. An executor that was stopped is run only for this.
Result<QJsonObject> askAsOwner(const Home& home, const std::function<Result<QJsonObject>(Client&)>& ask);

} // namespace countersign
