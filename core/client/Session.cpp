#include "client/Session.h"

#include "base/Json.h"
#include "base/Tr.h"
#include "protocol/Socket.h"

#include <QProcess>
#include <QProcessEnvironment>
#include <QThread>

#include <fcntl.h>
#include <sys/file.h>

namespace countersign {
namespace {

constexpr int kStopCheckMs = 25;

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

} // namespace

Session::Session(Home home, std::stop_token stop)
    : m_home(std::move(home))
    , m_socket(std::make_unique<QLocalSocket>())
    , m_stop(std::move(stop))
{
}

Result<Session> Session::open(const Home& home, IfStopped ifStopped, std::stop_token stop)
{
    if (ifStopped == IfStopped::Start) {
        // One that is dying may still take the connection, and then not answer.
        auto running = open(home, IfStopped::Fail, stop);
        if (running || running.error().code != ErrorCode::Unreachable)
            return running;
        TRY(startExecutor(home, stop));
    }
    Session session(home, std::move(stop));
    if (!session.connect())
        return fail(ErrorCode::Unreachable, Tr::tr("The executor is not running."));
    if (!peerIsThisUser(session.m_socket->socketDescriptor()))
        return fail(ErrorCode::Unreachable,
                    Tr::tr("The executor in %1 belongs to another user.").arg(home.path()));
    const QJsonObject greeting = TRY(session.call("hello", {{"version", kProtocolVersion}}));
    session.m_executorId = greeting["executor"].toString();
    session.m_challenge = greeting["challenge"].toString();
    return session;
}

Result<Session> Session::openAs(const Home& home, const Identity& identity, IfStopped ifStopped,
                                std::stop_token stop)
{
    Session session = TRY(open(home, ifStopped, std::move(stop)));
    TRY(session.logIn(identity));
    return session;
}

Result<Session> Session::another() const
{
    return openAs(m_home, m_identity, IfStopped::Fail, m_stop);
}

bool Session::connect()
{
    const auto address = SocketAddress::in(m_home);
    if (!address)
        return false;
    m_socket->connectToServer(address->name());
    return m_socket->waitForConnected();
}

bool Session::isConnected() const
{
    m_socket->waitForReadyRead(0);
    return m_socket->state() == QLocalSocket::ConnectedState;
}

Result<> Session::logIn(const Identity& identity)
{
    QJsonObject proof{{"token", identity.token}};
    if (identity.key) {
        const QByteArray signature
            = identity.key->sign(loginMessage(m_executorId, m_challenge, identity.person));
        proof = {{"person", identity.person}, {"signature", QString::fromLatin1(signature.toBase64())}};
    }
    m_profile = TRY(call("login", proof));
    m_identity = identity;
    return {};
}

Result<QJsonObject> Session::call(const QString& op, QJsonObject arguments, const QByteArray& body)
{
    return TRY(exchange(op, std::move(arguments), body)).header;
}

Result<Frame> Session::exchange(const QString& op, QJsonObject arguments, const QByteArray& body)
{
    arguments["op"] = op;
    if (m_socket->isWritable())
        m_socket->write(Frame{arguments, body}.encode());
    for (;;) {
        const auto [reply, bytes] = TRY(receive());
        if (reply.contains("error"))
            return Failure(Error::fromJson(reply["error"].toObject()));
        if (reply.contains("result"))
            return Frame{reply["result"].toObject(), bytes};
        m_hasChanged = true;
    }
}

Result<> Session::forEach(const QString& op, const Visit& visit, QJsonObject arguments)
{
    return forEachWhile(
        op, [&](const QJsonObject& item) { return visit(item).map([] { return true; }); },
        std::move(arguments));
}

Result<> Session::forEachWhile(const QString& op,
                               const std::function<Result<bool>(const QJsonObject&)>& visit,
                               QJsonObject arguments)
{
    for (;;) {
        const QJsonObject page = TRY(call(op, arguments));
        for (const QJsonObject& item : objectsOf(page["items"])) {
            if (!TRY(visit(item)))
                return {};
        }
        if (!page.contains("next"))
            return {};
        arguments["after"] = page["next"];
    }
}

Result<QJsonArray> Session::list(const QString& op, const QJsonObject& arguments)
{
    QJsonArray items;
    TRY(forEach(
        op,
        [&](const QJsonObject& item) -> Result<> {
            items.append(item);
            return {};
        },
        arguments));
    return items;
}

Result<> Session::awaitChange()
{
    if (!std::exchange(m_hasChanged, false))
        TRY(receive());
    return {};
}

Result<QJsonObject> Session::callUntil(const QString& op, const QJsonObject& arguments,
                                       const std::function<bool(const QJsonObject&)>& settled)
{
    TRY(call("subscribe"));
    for (;;) {
        if (QJsonObject answer = TRY(call(op, arguments)); settled(answer))
            return answer;
        TRY(awaitChange());
    }
}

Result<Frame> Session::receive()
{
    for (;;) {
        if (m_socket->bytesAvailable() > 0)
            m_decoder.add(m_socket->readAll());
        if (auto frame = TRY(m_decoder.next()))
            return std::move(*frame);
        if (m_stop.stop_requested())
            return stoppedByCaller();
        if (m_socket->state() != QLocalSocket::ConnectedState)
            return fail(ErrorCode::Unreachable, Tr::tr("The executor stopped before it answered."));
        m_socket->waitForReadyRead(kStopCheckMs);
    }
}

QStringList tenantsOf(const QJsonObject& profile)
{
    QStringList tenants;
    for (const QJsonObject& grant : objectsOf(profile["grants"]))
        tenants.append(grant["tenant"].toString());
    tenants.removeAll(QString());
    tenants.removeDuplicates();
    return tenants;
}

Result<bool> stopExecutor(const Home& home)
{
    auto session = Session::open(home, IfStopped::Fail);
    if (!session)
        return false;
    const File lock = TRY(File::open(home.file("executor.lock"), O_RDONLY));
    TRY(session->call("stop"));
    // The lock goes with the old executor, unless another client has started a new one by then.
    while (::flock(lock.descriptor(), LOCK_SH | LOCK_NB) != 0) {
        QThread::msleep(kStopCheckMs);
        if (Session::open(home, IfStopped::Fail))
            break;
    }
    return true;
}

} // namespace countersign
