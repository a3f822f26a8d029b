#pragma once

#include "platform/File.h"
#include "platform/Home.h"
#include "support/Suite.h"

#include <QDir>

namespace countersign::test {

/// Gives a home a cluster that is only tests/support/kubectl.sh, and an image, "usual", that is this machine.
class StandInCluster {
public:
    static inline const QString kDigest{64, 'a'};

    explicit StandInCluster(Home home, const QString& settings = {},
                            const QString& kubectl = sourcePath("tests/support/kubectl.sh"))
        : m_home(std::move(home))
    {
        must(makePrivateFolder(m_home.path()));
        QDir().mkpath(m_home.file("images/named"));
        QDir().mkpath(m_home.file("images/" + kDigest));
        QFile::link("/", m_home.file("images/" + kDigest + "/root"));
        QFile::link(m_home.file("images/" + kDigest), m_home.file("images/named/usual"));
        behave("well");
        must(writePrivateFile(m_home.file("cluster.toml"),
                              QString("kubectl = '%1'\nkubeconfig = '%2'\nnamespace = 'cells'\nrepository = "
                                      "'registry.invalid/cell'\nimage = 'usual'\n%3")
                                  .arg(kubectl, m_home.file("kubeconfig"), settings)
                                  .toUtf8()));
    }

    void behave(const QByteArray& manner) const { must(writePrivateFile(m_home.file("kubeconfig"), manner)); }
    /// The latest "pod" that it was asked for, its "pid", or the "log" of its commands.
    QByteArray noted(const QString& what) const
    {
        return readSmallFile(m_home.file("kubeconfig." + what), kMiB).value_or(QByteArray());
    }

private:
    Home m_home;
};

} // namespace countersign::test
