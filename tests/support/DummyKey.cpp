#include "support/DummyKey.h"

#include "base/Digest.h"
#include "platform/File.h"

#include <QProcess>
#include <QTemporaryDir>

namespace countersign::test {

DummyKey::DummyKey()
{
    qputenv("SSH_SK_PROVIDER", provider().toUtf8());
}

DummyKey::~DummyKey()
{
    qunsetenv("SSH_SK_PROVIDER");
}

QString DummyKey::provider()
{
    return sourcePath("build/openssh-tests/usr/lib/openssh/regress/misc/sk-dummy/sk-dummy.so");
}

SecurityKey DummyKey::makeUntouched(const Home& home) const
{
    const QTemporaryDir folder;
    const QString made = folder.filePath("key");
    QProcess::execute("ssh-keygen", {"-q", "-t", "ed25519-sk", "-O", "application=ssh:countersign", "-O",
                                     "no-touch-required", "-N", "", "-C", "", "-f", made});
    SecurityKey key = must(SecurityKey::parse(must(readSmallFile(made + ".pub", kMiB))));
    must(makePrivateFolder(home.file("keys")));
    must(writePrivateFile(home.file("keys/" + Digest::of(key.text().toLatin1()).hex().left(16) + ".sk"),
                          must(readSmallFile(made, kMiB))));
    return key;
}

} // namespace countersign::test
