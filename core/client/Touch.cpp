#include "client/Touch.h"

#include "base/Limits.h"
#include "base/Time.h"
#include "base/Tr.h"
#include "platform/File.h"

#include <QDeadlineTimer>
#include <QFile>
#include <QProcess>
#include <QTemporaryDir>

namespace countersign {
namespace {

constexpr Duration kLongestTouch = 90s;
constexpr Duration kBetweenLooksAtStop = 100ms;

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
Result<> runSshKeygen(const QStringList& arguments, const std::stop_token& stop)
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
    const QDeadlineTimer deadline(kLongestTouch);
    while (program.state() != QProcess::NotRunning && !deadline.hasExpired() && !stop.stop_requested())
        program.waitForFinished(kBetweenLooksAtStop / 1ms);
    if (program.state() != QProcess::NotRunning) {
        program.kill();
        program.waitForFinished();
        return stop.stop_requested()
                   ? fail(ErrorCode::Cancelled, Tr::tr("Nothing was signed."))
                   : fail(ErrorCode::KeyUnavailable, Tr::tr("The security key was not touched in time."));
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

Result<SecurityKey> makeSecurityKey(const Home& home, SecurityKeyKind kind, const std::stop_token& stop)
{
    const QTemporaryDir folder;
    TRY(checkMade(folder));
    const QString made = folder.filePath("key");
    TRY(runSshKeygen({"-q", "-t", nameOf(kind) + "-sk", "-O", "application=ssh:countersign", "-N", "", "-C",
                      "", "-f", made},
                     stop));
    SecurityKey key
        = TRY(SecurityKey::parse(QString::fromLatin1(TRY(readSmallFile(made + ".pub", 16 * kKiB)))));
    TRY(makePrivateFolder(home.file("keys")));
    TRY(writePrivateFile(handleOf(home, key), TRY(readSmallFile(made, 16 * kKiB))));
    return key;
}

Result<QByteArray> touch(const Home& home, const SecurityKey& key, const QByteArray& message,
                         const std::stop_token& stop)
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
    TRY(runSshKeygen({"-Y", "sign", "-n", SecurityKey::kNamespace, "-f", handle, file}, stop));
    const QString armoured = QString::fromLatin1(TRY(readSmallFile(file + ".sig", 16 * kKiB)));
    return QByteArray::fromBase64(armoured.section("-----", 2, 2).toLatin1());
}

} // namespace countersign
