#include "client/Touch.h"

#include "base/Limits.h"
#include "base/Time.h"
#include "base/Tr.h"
#include "platform/File.h"

#include <QFile>
#include <QProcess>
#include <QTemporaryDir>

namespace countersign {
namespace {

constexpr Duration kLongestTouch = 90s;

std::function<void()>& touchListener()
{
    static std::function<void()> tell = [] {};
    return tell;
}

QString handleOf(const Home& home, const SecurityKey& key)
{
    constexpr qsizetype kDigits = 16;
    return home.file("keys/" + Digest::of(key.text().toLatin1()).hex().left(kDigits) + ".sk");
}

/// It asks for a PIN itself, at the terminal or through SSH_ASKPASS.
Result<> runSshKeygen(const QStringList& arguments)
{
    QProcess program;
    program.setInputChannelMode(QProcess::ForwardedInputChannel);
    program.setStandardOutputFile(QProcess::nullDevice());
    program.start("ssh-keygen", arguments);
    if (!program.waitForStarted())
        return fail(ErrorCode::KeyUnavailable,
                    Tr::tr("A security key is reached through OpenSSH. Install it with: "
                           "sudo apt install openssh-client"));
    touchListener()();
    if (!program.waitForFinished(kLongestTouch / 1ms)) {
        program.kill();
        program.waitForFinished();
        return fail(ErrorCode::KeyUnavailable, Tr::tr("The security key was not touched in time."));
    }
    if (program.exitStatus() != QProcess::NormalExit || program.exitCode() != 0)
        return fail(
            ErrorCode::KeyUnavailable,
            Tr::tr("The security key did not answer. Is it plugged in, and was it touched? OpenSSH says: %1")
                .arg(QString::fromUtf8(program.readAllStandardError()).trimmed().section('\n', -1)));
    return {};
}

Result<> checkMade(const QTemporaryDir& folder)
{
    return folder.isValid() ? Result<>() : fail(ErrorCode::Storage, folder.errorString());
}

} // namespace

void onTouchWanted(std::function<void()> tell)
{
    touchListener() = std::move(tell);
}

Result<SecurityKey> makeSecurityKey(const Home& home, SecurityKeyKind kind)
{
    const QTemporaryDir folder;
    TRY(checkMade(folder));
    const QString made = folder.filePath("key");
    TRY(runSshKeygen({"-q", "-t", nameOf(kind) + "-sk", "-O", "application=ssh:countersign", "-N", "", "-C",
                      "", "-f", made}));
    SecurityKey key
        = TRY(SecurityKey::parse(QString::fromLatin1(TRY(readSmallFile(made + ".pub", 16 * kKiB)))));
    TRY(makePrivateFolder(home.file("keys")));
    TRY(writePrivateFile(handleOf(home, key), TRY(readSmallFile(made, 16 * kKiB))));
    return key;
}

Result<QByteArray> touch(const Home& home, const SecurityKey& key, const QByteArray& message)
{
    const QString handle = handleOf(home, key);
    if (!QFile::exists(handle))
        return fail(
            ErrorCode::KeyUnavailable,
            Tr::tr("Your security key was set up on another machine. Copy its handle from there to %1.")
                .arg(handle));
    const QTemporaryDir folder;
    TRY(checkMade(folder));
    const QString file = folder.filePath("decision");
    TRY(writePrivateFile(file, message));
    TRY(runSshKeygen({"-Y", "sign", "-n", SecurityKey::kNamespace, "-f", handle, file}));
    const QString armoured = QString::fromLatin1(TRY(readSmallFile(file + ".sig", 16 * kKiB)));
    return QByteArray::fromBase64(armoured.section("-----", 2, 2).toLatin1());
}

} // namespace countersign
