#pragma once

#include "base/Result.h"
#include "base/States.h"
#include "platform/Home.h"

#include <QMap>

namespace countersign {

constexpr const char* kClusterFile = "cluster.toml";

/// Where tasks' cells run, if not on the executor's machine. docs/cluster.md has the keys.
struct ClusterSettings {
    QString kubectl;
    QString kubeconfig;
    QString podNamespace;
    QString repository; ///< Where the cluster finds an image, by its digest.
    QString image; ///< For policies that name none.
    QMap<Isolation, QString> runtimeClasses;
    qint64 spares = 8;
    qint64 sessions = 2048;

    /// Nothing if the home has no such file.
    static Result<std::optional<ClusterSettings>> of(const Home& home);
};

} // namespace countersign
