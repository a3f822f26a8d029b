#include "executor/server/Connection.h"

#include "api/Connections.h"
#include "api/Control.h"
#include "executor/Log.h"
#include "executor/server/RequestTable.h"
#include "protocol/Tls.h"

#include <QPointer>

namespace countersign {

namespace {

constexpr qint64 kMaxStrangersFrame = 8 * kKiB;
constexpr qint64 kSmallFrame = 16 * kKiB;
constexpr qint64 kLargeFrame = 2 * kChunkBytes;
constexpr Duration kFarewellTime = 2s;
constexpr Duration kBetweenPulses = 1500ms;
/// A burst of changes becomes one refresh, and a busy team's consoles a load that the executor can bear.
constexpr Duration kRestBetweenEvents = 120ms;

/// What a person has just asked for waits neither behind agents nor behind consoles that are only keeping up.
QString laneOf(const Principal& caller, const Frame& request)
{
    const bool isKeepingUp = request.header.contains("since") || request.text("op") == Subscribe::kName;
    const bool canWait = !caller.key || request.header["background"].toBool();
    return caller.tenants().value(0) + (canWait ? "/others" : isKeepingUp ? "/consoles" : "/people");
}

} // namespace

Connection::Connection(Executor& executor, Traffic& traffic, Wire wire, const QString& origin,
                       QObject* parent)
    : QObject(parent)
    , m_executor(executor)
    , m_traffic(traffic)
    , m_wire(std::move(wire))
    , m_peer{.origin = origin}
{
    m_advance.setSingleShot(true);
    m_advance.callOnTimeout(this, &Connection::advance);
    m_pulse.setInterval(kBetweenPulses);
    m_pulse.callOnTimeout(this, [this] { m_wire.send(Frame{{{"event", "working"}}}.encode()); });
    m_rest.setSingleShot(true);
    m_rest.callOnTimeout(this, [this] {
        m_owesEvent = m_unreported.has_value();
        m_wantsEvent = !m_owesEvent;
        advance();
    });
    m_wire.limitReadAhead(isStranger() ? 4 * kMaxStrangersFrame : kChunkBytes);
    m_wire.onProgress(this, [this] { advance(); });
    m_wire.onClosed(this, [this] { deleteLater(); });
    if (QSslSocket* tls = m_wire.tls()) {
        connect(tls, &QSslSocket::encrypted, this, [=, this] {
            m_peer.channel = channelBinding(tls->localCertificate(), tls->peerCertificate());
        });
        QTimer::singleShot(traffic.limits().loginTime, this, [this] {
            if (isStranger())
                dismiss({ErrorCode::Unreachable, "The executor waited too long for a login."});
        });
        tls->startServerEncryption();
    }
}

Connection::~Connection()
{
    m_wire.device().disconnect(this);
}

void Connection::announce(const Event& event, ChangeKind kind, const std::function<bool()>& isOfRealRun)
{
    const bool isTheirs = m_principal.isOperator()
                          || (event.tenant.isEmpty()
                                  ? event.name != "request.refused"
                                  : std::ranges::count(m_principal.grants, event.tenant, &Grant::tenant) > 0);
    if (!m_peer.isSubscribed || !isTheirs || (kind == ChangeKind::Progress && !m_peer.isFollowing))
        return;
    // Even the moment of a change would tell an agent something of a real run.
    if (!m_principal.key && (kind == ChangeKind::Progress || (kind == ChangeKind::Work && isOfRealRun())))
        return;
    m_unreported = std::max(m_unreported.value_or(kind), kind);
    if (std::exchange(m_wantsEvent, false)) {
        m_owesEvent = true;
        m_advance.start(0);
    }
}

void Connection::reviewStanding()
{
    if (m_peer.principalId.isEmpty())
        return;
    const Principal before = std::exchange(m_principal, m_peer.principalIn(m_executor.store));
    if (m_principal.id.isEmpty())
        dismiss({ErrorCode::LoginFailed, QString("The key of %1 has been replaced.").arg(before.name)});
    else if (!m_principal.isActive())
        dismiss({ErrorCode::RoleMissing, QString("%1 has been removed.").arg(before.name)});
    else if (m_principal.grants.size() != before.grants.size())
        announce({}, ChangeKind::Rules);
}

void Connection::dismiss(const Error& why)
{
    m_isServing = true;
    m_wire.send(Frame{{{"farewell", why.toJson()}}}.encode());
    m_wire.hangUp();
    QTimer::singleShot(kFarewellTime, this, &QObject::deleteLater);
}

QString Connection::account() const
{
    return m_peer.principalId.isEmpty() ? m_peer.origin : m_peer.principalId;
}

void Connection::advance()
{
    if (m_isServing || m_wire.hasUnsent() || !m_wire.isConnected())
        return;
    if (const auto isReady = receive(); !isReady)
        dismiss(isReady.error());
    else if (*isReady)
        queueRequest();
    if (std::exchange(m_owesEvent, false))
        sendEvent();
}

void Connection::sendEvent()
{
    QJsonObject event{{"event", "changed"}};
    const ChangeKind kind = std::exchange(m_unreported, {}).value_or(ChangeKind::Rules);
    if (m_peer.isFollowing) {
        event["change"] = nameOf(kind);
        m_rest.start(kRestBetweenEvents);
    }
    m_wire.send(Frame{event}.encode());
}

/// Whether a whole request has come.
Result<bool> Connection::receive()
{
    for (bool hasRead = false;; hasRead = true) {
        const qint64 size = m_decoder.announcedBytes();
        if (isStranger() && size > kMaxStrangersFrame)
            return fail(ErrorCode::Usage, "A message was larger than the limit before a login.");
        if (m_decoder.isReady() || hasRead)
            return m_decoder.isReady();
        if (size > kLargeFrame && !m_largeFrame)
            m_largeFrame = m_traffic.seatForLargeFrame(account());
        if (size > kLargeFrame && !m_largeFrame) {
            m_advance.start(50ms);
            return false;
        }
        m_decoder.add(m_wire.device().readAll());
    }
}

void Connection::queueRequest()
{
    m_isServing = true;
    m_pulse.start();
    // A large one is parsed in its sender's turn, and so at their cost.
    const auto small = m_decoder.announcedBytes() <= kSmallFrame ? m_decoder.next() : std::nullopt;
    const auto takeTurn = [self = QPointer(this), small] {
        if (!self)
            return;
        const auto request = small && !*small ? self->m_decoder.next() : small;
        self->m_largeFrame.reset();
        request ? self->serve(request->value_or(Frame())) : self->dismiss(request.error());
    };
    const auto queue = [=, this, lane = laneOf(m_principal, small.value_or(std::nullopt).value_or(Frame()))] {
        m_traffic.scheduler().await(lane, takeTurn);
    };
    const Duration delay = m_peer.isRemote() ? m_traffic.pace(account()) : 0ms;
    delay > 0ms ? QTimer::singleShot(delay, this, queue) : queue();
}

void Connection::serve(Frame request)
{
    // A stranger's first mistake is their last, on this connection.
    const bool wasStranger = isStranger();
    const QString op = request.header.take("op").toString();
    const QString claim = Digest::of(request.text("public_key_pem").toUtf8()).hex();
    const bool triesLogin = wasStranger && op != Hello::kName && op != GetHealth::kName;
    if (triesLogin) {
        if (const auto allowed = m_traffic.checkMayLogIn(origin(), claim); !allowed) {
            dismiss(allowed.error());
            return;
        }
    }
    m_wantsEvent = !m_owesEvent && !m_rest.isActive();
    serveRequest(m_executor, m_peer, op, request,
                 {[self = QPointer(this), wasStranger, triesLogin, claim](const Result<Frame>& answer) {
                      if (!self)
                          return;
                      if (triesLogin && !answer) {
                          self->m_traffic.noteFailedLogin(self->origin(), claim);
                          Log::warn("login.failed",
                                    {{"from", self->origin()}, {"code", nameOf(answer.error().code)}});
                      }
                      if (wasStranger && !answer) {
                          self->dismiss(answer.error());
                      } else if (const auto admitted = guardStore([&] { return self->admit(); }); !admitted) {
                          self->dismiss(admitted.error());
                      } else {
                          self->reply(answer);
                      }
                  },
                  [self = QPointer(this)] { return self && self->m_wire.isConnected(); }});
}

/// Takes note of a login.
Result<> Connection::admit()
{
    if (m_peer.principalId == m_principal.id || !m_wire.isConnected())
        return {};
    m_principal = m_peer.principalIn(m_executor.store);
    if (!m_peer.isRemote())
        return {};
    m_seat = TRY(m_traffic.seat(m_principal).map_error([this](const Error& full) {
        Log::warn("connection.refused", {{"from", origin()}, {"principal", m_principal.id}});
        return full;
    }));
    m_wire.limitReadAhead(kChunkBytes);
    return {};
}

void Connection::reply(const Result<Frame>& answer)
{
    const auto encoded = [](const Result<Frame>& r) {
        return (r ? Frame{{{"result", r->header}}, r->body} : Frame{{{"error", r.error().toJson()}}})
            .encode();
    };
    QByteArray bytes = encoded(answer);
    if (bytes.size() > kMaxFrameBytes)
        bytes = encoded(fail(ErrorCode::LimitOutput, "The answer is too large to send."));
    m_wire.send(bytes);
    m_isServing = false;
    m_pulse.stop();
    if (m_owesEvent || m_decoder.announcedBytes() > 0 || m_wire.device().bytesAvailable() > 0)
        m_advance.start(0);
}

} // namespace countersign
