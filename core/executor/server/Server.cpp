#include "executor/server/Server.h"

#include "executor/Log.h"
#include "executor/rehearsal/Rehearsal.h"

#include <QNetworkProxy>

namespace countersign {

namespace {

constexpr int kMaxLocalConnections = 256;
constexpr int kMaxStrangers = 256;

/// One IPv6 subscriber has a whole /64.
QString originOf(const QHostAddress& address)
{
    bool isVersion4 = false;
    if (const quint32 version4 = address.toIPv4Address(&isVersion4); isVersion4)
        return QHostAddress(version4).toString();
    Q_IPV6ADDR network = address.toIPv6Address();
    std::fill_n(&network[8], 8, 0);
    return QHostAddress(network).toString() + "/64";
}

} // namespace

Server::Server(Executor& executor)
    : m_executor(executor)
    , m_traffic(executor.team.value_or(TeamSettings()).limits)
{
    connect(&m_local, &QLocalServer::newConnection, this, &Server::acceptLocal);
    m_executor.store.listen(&m_connections, [this](const Event& event) { announce(event); });
    m_executor.checker.onProgress(&m_connections, [this](const QString& tenant) {
        for (Connection* connection : connections())
            connection->announce({.tenant = tenant}, ChangeKind::Progress);
    });
}

Server::~Server()
{
    for (Connection* connection : connections())
        connection->dismiss({ErrorCode::Unreachable, "The executor has stopped."});
}

Result<> Server::start()
{
    if (const auto& team = m_executor.team) {
        setProxy(QNetworkProxy::NoProxy);
        setListenBacklogSize(kMaxStrangers);
        if (!listen(team->listen, team->address.port))
            return fail(ErrorCode::Unreachable,
                        QString("Cannot listen on port %1: %2.").arg(team->address.port).arg(errorString()));
    }
    m_address = TRY(SocketAddress::in(m_executor.store.home()));
    QLocalServer::removeServer(m_address->name());
    m_local.setListenBacklogSize(kMaxLocalConnections);
    if (!m_local.listen(m_address->name()))
        return fail(ErrorCode::Unreachable,
                    "Cannot listen on the executor's socket: " + m_local.errorString());
    return {};
}

void Server::incomingConnection(qintptr descriptor)
{
    auto socket = std::make_unique<QSslSocket>();
    const auto& team = m_executor.team;
    if (!team || !socket->setSocketDescriptor(descriptor))
        return;
    const QString origin = originOf(socket->peerAddress());
    if (!m_traffic.admitsHandshake(origin)) {
        Log::warn("connection.refused", {{"from", origin}});
        return;
    }
    makeRoomForStranger();
    socket->setSslConfiguration(team->tls);
    new Connection(m_executor, m_traffic, Wire(std::move(socket)), origin, &m_connections);
}

void Server::acceptLocal()
{
    while (std::unique_ptr<QLocalSocket> socket{m_local.nextPendingConnection()}) {
        socket->setParent(nullptr);
        if (peerIsThisUser(socket->socketDescriptor())
            && std::ranges::count(connections(), QString(), &Connection::origin) < kMaxLocalConnections)
            new Connection(m_executor, m_traffic, Wire(std::move(socket)), {}, &m_connections);
    }
}

/// Turning newcomers away would let silent strangers lock everyone out. The address with the most loses its
/// oldest instead.
void Server::makeRoomForStranger()
{
    QList<Connection*> strangers = connections();
    strangers.removeIf([](const Connection* each) { return !each->isStranger(); });
    if (strangers.size() < kMaxStrangers)
        return;
    QHash<QString, int> counts;
    for (const Connection* stranger : std::as_const(strangers))
        ++counts[stranger->origin()];
    delete *std::ranges::max_element(strangers, {},
                                     [&](const Connection* each) { return counts[each->origin()]; });
}

void Server::announce(const Event& event)
{
    std::optional<bool> isReal;
    const auto isOfRealRun
        = [&] { return *(isReal = isReal ? *isReal : concernsRealRun(m_executor.store, event)); };
    for (Connection* connection : connections())
        connection->announce(event, m_executor.store.changes().lastKind(), isOfRealRun);
    if (!event.name.startsWith("person.") && !event.name.startsWith("agent."))
        return;
    // Once the request that made the change has been answered, since it may be the asker's own removal.
    QTimer::singleShot(0, &m_connections, [this] {
        guardInBackground([this] { std::ranges::for_each(connections(), &Connection::reviewStanding); });
    });
}

QList<Connection*> Server::connections() const
{
    QList<Connection*> all;
    for (QObject* child : m_connections.children())
        all.append(static_cast<Connection*>(child));
    return all;
}

} // namespace countersign
