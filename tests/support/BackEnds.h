#pragma once

#include "client/Client.h"
#include "platform/File.h"
#include "support/Suite.h"

namespace countersign::test {

/// Gives a home the images of the one that tests/backends/run.sh has made, and perhaps its cluster.
inline void lendBackEnds(const Home& home, bool withCluster)
{
    const Home prepared(qEnvironmentVariable("COUNTERSIGN_TEST_HOME"));
    must(stopExecutor(home));
    QFile::link(prepared.file("images"), home.file("images"));
    if (withCluster)
        must(writePrivateFile(home.file("cluster.toml"),
                              must(readSmallFile(prepared.file("cluster.toml"), kMiB))));
}

} // namespace countersign::test
