#pragma once

#include <QLocalSocket>
#include <QSslSocket>

#include <chrono>
#include <functional>
#include <memory>
#include <stop_token>
#include <variant>

namespace countersign {

/// The socket under one connection, local or TLS, which Qt gives no common face.
class Wire {
public:
    explicit Wire(std::unique_ptr<QLocalSocket> socket);
    /// It is connected already. A peer that has vanished, or takes nothing, is noticed within about a minute.
    explicit Wire(std::unique_ptr<QSslSocket> socket);

    QIODevice& device() const;
    /// Null for a local socket.
    QSslSocket* tls() const;

    bool isConnected() const;
    qint64 unsentBytes() const;
    bool hasUnsent() const { return unsentBytes() > 0; }
    void send(const QByteArray& bytes) const;
    /// Blocks until bytes may have come or gone, or it is asked to stop.
    void await(const std::stop_token& stop, std::chrono::milliseconds longest) const;
    void limitReadAhead(qint64 bytes) const;
    /// Once what is unsent has gone. The peer can still read that if it was about to write.
    void hangUp();

    /// `act` is called when bytes have come or gone.
    void onProgress(const QObject* owner, const std::function<void()>& act) const;
    void onClosed(const QObject* owner, const std::function<void()>& act) const;

private:
    std::variant<std::unique_ptr<QLocalSocket>, std::unique_ptr<QSslSocket>> m_socket;
    bool m_hasHungUp = false;
};

} // namespace countersign
