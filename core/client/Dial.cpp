#include "client/Dial.h"

#include "base/Time.h"
#include "base/Tr.h"
#include "platform/LocalSocket.h"
#include "protocol/Tls.h"

#include <QDeadlineTimer>
#include <QEventLoop>
#include <QNetworkProxy>
#include <QProcess>
#include <QProcessEnvironment>
#include <QTimer>

namespace countersign {

namespace {

constexpr Duration kDialPatience = 15s;

Result<Wire> dialLocal(const Home& home)
{
    auto socket = std::make_unique<QLocalSocket>();
    const auto address = SocketAddress::in(home);
    if (address)
        socket->connectToServer(address->name());
    if (!address || !socket->waitForConnected())
        return fail(ErrorCode::Unreachable,
                    home.isTeams() ? Tr::tr("The team's executor is not running. Start it with: systemctl "
                                            "start countersignd, or countersignd --detach")
                                   : Tr::tr("The executor is not running."));
    if (!peerIsThisUser(socket->socketDescriptor()))
        return fail(ErrorCode::Unreachable,
                    Tr::tr("The executor in %1 belongs to another user.").arg(home.path()));
    return Wire(std::move(socket));
}

Result<Wire> dialRemote(const Home::Remote& remote, const std::stop_token& stop)
{
    const TeamAddress& address = remote.address;
    auto socket = std::make_unique<QSslSocket>();
    socket->setSslConfiguration(TRY(forClientOf(remote)));
    socket->setProxy(QNetworkProxy::NoProxy);

    // Qt's own waits cannot be interrupted, and end the attempt when they run out.
    QEventLoop loop;
    QTimer tick;
    tick.callOnTimeout(&loop, &QEventLoop::quit);
    tick.start(kStopCheckMs);
    QObject::connect(socket.get(), &QSslSocket::encrypted, &loop, &QEventLoop::quit);
    socket->connectToHostEncrypted(address.host, address.port);
    for (const QDeadlineTimer deadline(kDialPatience); !socket->isEncrypted(); loop.exec()) {
        if (stop.stop_requested())
            return stoppedByCaller();
        const bool hasFailed = socket->state() == QAbstractSocket::UnconnectedState;
        if (hasFailed && !address.pin && !socket->sslHandshakeErrors().isEmpty())
            return fail(ErrorCode::Untrusted,
                        Tr::tr("The certificate of %1 is not trusted: %2. If your organisation issued it, "
                               "put its authority in %3.")
                            .arg(address.hostAndPort(), socket->sslHandshakeErrors().front().errorString(),
                                 remote.authorities));
        if (hasFailed || deadline.hasExpired())
            return fail(ErrorCode::Unreachable,
                        Tr::tr("Cannot reach the executor at %1: %2.")
                            .arg(address.hostAndPort(),
                                 hasFailed ? socket->errorString() : Tr::tr("It does not answer")));
    }
    if (address.pin && pinOf(socket->peerCertificate()) != *address.pin)
        return fail(ErrorCode::Untrusted,
                    Tr::tr("What answers at %1 does not have the executor's key, so nothing was sent to it. "
                           "If the key was changed on purpose, ask the operator for the new address.")
                        .arg(address.hostAndPort()));
    return Wire(std::move(socket));
}

} // namespace

Result<Wire> dial(const Home& home, const std::stop_token& stop)
{
    const auto& remote = home.remote();
    return remote ? dialRemote(*remote, stop) : dialLocal(home);
}

Failure stoppedByCaller()
{
    return fail(ErrorCode::Cancelled, Tr::tr("This was cancelled."));
}

Result<> startExecutor(const Home& home, const std::stop_token& stop)
{
    // It outlives this client, and has no use for the client's secrets.
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.remove("COUNTERSIGN_TOKEN");
    environment.remove("COUNTERSIGN_PASSPHRASE_FILE");
    environment.insert("COUNTERSIGN_HOME", home.path());

    QProcess starter;
    starter.setProcessEnvironment(environment);
    starter.setWorkingDirectory("/");
    starter.start(siblingProgram("countersignd"), {"--detach"});
    while (starter.state() != QProcess::NotRunning && !starter.waitForFinished(kStopCheckMs)) {
        if (stop.stop_requested())
            return stoppedByCaller();
    }
    if (starter.error() == QProcess::FailedToStart)
        return fail(ErrorCode::Unreachable,
                    Tr::tr("Cannot run %1: %2").arg(starter.program(), starter.errorString()));
    if (starter.exitStatus() != QProcess::NormalExit || starter.exitCode() != 0)
        return fail(ErrorCode::Unreachable,
                    Tr::tr("The executor could not start.") + ' '
                        + QString::fromUtf8(starter.readAllStandardError().trimmed()));
    return {};
}

} // namespace countersign
