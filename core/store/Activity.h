#pragma once

#include "api/Overview.h"
#include "store/TaskRecords.h"

namespace countersign {

/// How many files or deliveries have one version of a policy, since that decides who may know of them.
struct ActivityCount {
    QString tenant;
    QString policy;
    qint64 policyVersion = 0;
    qint64 day = 0; ///< Of the week, from 0.
    qint64 files = 0;
};
DESCRIBE(ActivityCount, tenant, policy, policyVersion, day, files)

struct HeldCount : ActivityCount {
    QString causes; ///< Finding codes, between spaces.
    Fate fate = Fate::Waiting;
    ArtifactId example; ///< The latest of them.
    Time latest;
};
DESCRIBE_DERIVED(HeldCount, ActivityCount, causes, fate, example, latest)

/// It only narrows what is read. Whether the viewer may see each thing is still to be judged.
struct ActivitySearch {
    QMap<QString, QStringList> policies; ///< By tenant.
    QString requester; ///< Whose files are listed under any policy.
    Time weekBegan;
    qint64 mostListed = 0;
};

/// What has been going on. The lists are newest first within each tenant.
struct Activity {
    std::vector<ActivityCount> sent;
    std::vector<ActivityCount> uncertain; ///< Of any age.
    std::vector<HeldCount> held;
    QStringList uncertainDeliveries;
    QStringList latestDeliveries;
    QStringList latestDecided; ///< Artifacts that were returned, rejected or released.
    std::vector<AskRecord> openAsks;
};

/// Opens the store's file for itself, so that it can run on any thread.
Result<Activity> readActivity(const QString& storeFile, const ActivitySearch& search);

} // namespace countersign
