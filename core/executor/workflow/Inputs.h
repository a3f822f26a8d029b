#pragma once

#include "executor/CachedStore.h"
#include "outbound/Outbound.h"

#include <stop_token>

namespace countersign {

/// A file that a requester has sent for an input.
struct Upload {
    QString fileName;
    std::shared_ptr<Blobs::Draft> content; ///< Null if the executor is to read it itself.
    Digest stored; ///< The blob to read it from. With none, `fileName` is a path.
    // If it is an earlier task's file.
    ArtifactId artifact;
    std::optional<Classification> classification;

    bool isRequestersOwn() const { return artifact.isEmpty() && (content || stored != Digest()); }
};
using Uploads = QMap<QString, Upload>;

/// Whether the requester may supply an input of this name and size.
Result<> checkUpload(const Policy& policy, const QString& name, qint64 size);
/// Whether every input that the policy's checks depend on is there.
Result<> checkInputsComplete(const Policy& policy, const Uploads& uploads);

class SpareInspectors;

struct InputOrder {
    Policy terms;
    Uploads uploads;
    QJsonObject parameters;
    Home home;
    Outbound* outbound = nullptr;
    TenantRecord tenant;
    std::vector<Policy> tenantPolicies; ///< Needed where the requester has named a path.
    SpareInspectors* spares = nullptr; ///< For a session, whose requester is waiting.
    std::vector<InputRecord> earlierFiles; ///< Of a task that this one resumes.
    bool isForComparison = false; ///< That reads only the columns that it may, so nothing need be cut down.
};

/// What was sent for an input, or a copy of the file that its policy or its request names. Slow.
Result<Upload> contentOf(const InputRule& rule, const InputOrder& order, const Blobs& blobs,
                         const std::stop_token& stop);

/// Stores one file as the cell will see it. Slow.
Result<InputRecord> prepareInput(const InputRule& rule, const InputOrder& order, const Blobs& blobs,
                                 const std::stop_token& stop);

/// Stores each input as the cell will see it, with tables cut down in an inspector cell. Slow.
Result<std::vector<InputRecord>> prepareInputs(const InputOrder& order, const Blobs& blobs,
                                               const std::stop_token& stop);

} // namespace countersign
