#pragma once

#include "executor/server/Traffic.h"
#include "protocol/Wire.h"

namespace countersign {

/// One client. Its requests are served one at a time, and none is read while a reply waits to be taken, so
/// a client that floods or stalls costs a bounded amount and holds up nobody else.
class Connection : public QObject {
public:
    /// It deletes itself when the wire closes. `origin` is where it comes from, and empty on the local
    /// socket.
    Connection(Executor& executor, Traffic& traffic, Wire wire, const QString& origin, QObject* parent);
    ~Connection() override;

    const QString& origin() const { return m_peer.origin; }
    /// Whether it came over the network, and has not logged in.
    bool isStranger() const { return m_peer.isRemote() && m_peer.principalId.isEmpty(); }

    /// Tells a subscriber that something changed, if the tenant is theirs. The event says no more than that,
    /// and no other follows until they have made another request. A follower is told the kind of change too,
    /// and needs no request: its events are a short rest apart.
    void announce(const Event& event, ChangeKind kind, const std::function<bool()>& isOfRealRun = {});
    /// Call after a change to people. It ends if its person or agent was removed, or their key replaced.
    void reviewStanding();
    void dismiss(const Error& why);

private:
    QString account() const;
    void advance();
    void sendEvent();
    Result<bool> receive();
    void queueRequest();
    void serve(Frame request);
    Result<> admit();
    void reply(const Result<Frame>& answer);

    Executor& m_executor;
    Traffic& m_traffic;
    Wire m_wire;
    FrameDecoder m_decoder;
    Peer m_peer;
    Principal m_principal; ///< As of the last change to people. Requests are not judged by it.
    Traffic::Seat m_seat;
    Traffic::Seat m_largeFrame;
    QTimer m_advance;
    QTimer m_rest;
    QTimer m_pulse; ///< Tells a client that waits that the executor is still at work.
    std::optional<ChangeKind> m_unreported; ///< The widest change since the last event.
    bool m_isServing = false;
    bool m_wantsEvent = false;
    bool m_owesEvent = false;
};

} // namespace countersign
