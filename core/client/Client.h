#pragma once

#include "api/Connections.h"
#include "base/Frame.h"
#include "base/States.h"
#include "base/Time.h"
#include "platform/Home.h"
#include "protocol/Login.h"
#include "protocol/Wire.h"

#include <QDeadlineTimer>
#include <QJsonArray>

#include <functional>
#include <memory>
#include <stop_token>

namespace countersign {

/// Who a client acts as: a person with their key, or an agent with its token.
struct Identity {
    QString person;
    std::optional<SigningKey> key;
    QString token;
};

/// A team's executor is never started by a client.
enum class IfStopped : std::uint8_t { Start, Fail };

/// A connection to a home's executor. Every call blocks, so the console makes them on worker threads.
class Client {
public:
    /// An executor that is at work says so every second or two. One that is silent for this long is given up
    /// on.
    static constexpr Duration kLongestSilence = 20s;
    /// For the whole program: is told, once in each call, that the answer is slow in coming.
    static void onSlowAnswer(std::function<void()> tell);

    static Result<Client> open(const Home& home, IfStopped ifStopped, std::stop_token stop = {});
    /// Does not ask which version it is, so is good only for stopping it.
    static Result<Client> openAnyVersion(const Home& home, std::stop_token stop = {});
    static Result<Client> openAs(const Home& home, const Identity& identity,
                                 IfStopped ifStopped = IfStopped::Start, std::stop_token stop = {});

    /// A second connection, as the same caller.
    Result<Client> another() const;

    /// False once the executor has hung up, as when it was restarted, or a call was given up half way.
    bool isConnected();
    /// What ends the calls from now on.
    void stopWith(std::stop_token stop) { m_stop = std::move(stop); }
    const std::stop_token& stopToken() const { return m_stop; }
    /// One that belongs to no thread can be taken up by any.
    void moveToThread(QThread* thread) { m_wire.device().moveToThread(thread); }
    const Home& home() const { return m_home; }
    const LoginContext& context() const { return m_context; }

    Result<> logIn(const Identity& identity);
    const Identity& identity() const { return m_identity; }
    const QString& executorId() const { return m_context.executor; }
    /// The name, roles and grants of whoever logged in.
    const PrincipalView& profile() const { return m_profile; }

    /// Makes a request of core/api.
    template <class Request>
    Result<typename Request::Reply> ask(const Request& request, const QByteArray& body = {})
    {
        return exchange(Request::kName, encodeObject(request), body)
            .and_then(fromFrame<typename Request::Reply>);
    }

    /// Asks again after each change, until the reply is `settled` or the deadline has passed.
    template <class Request, class Settled>
    Result<typename Request::Reply> askUntil(const Request& request, Settled settled,
                                             QDeadlineTimer deadline = QDeadlineTimer::Forever)
    {
        TRY(ask(Subscribe()));
        for (;;) {
            if (auto reply = ask(request); !reply || settled(*reply) || deadline.hasExpired())
                return reply;
            TRY(awaitChange(deadline));
        }
    }

    /// Visits the items of a list, page by page, until the visitor returns false.
    template <class Request, class Visit>
    Result<> forEach(Request request, Visit visit)
    {
        for (;;) {
            auto page = TRY(ask(request));
            for (auto& item : page.items) {
                if (!TRY(Result<bool>(visit(std::move(item)))))
                    return {};
            }
            if constexpr (requires { request.after; }) {
                request.after = page.next;
                if (page.next)
                    continue;
            }
            return {};
        }
    }

    template <class Request>
    Result<std::vector<ItemOf<Request>>> list(const Request& request)
    {
        std::vector<ItemOf<Request>> items;
        TRY(forEach(request, [&](ItemOf<Request> item) {
            items.push_back(std::move(item));
            return true;
        }));
        return items;
    }

    /// A request and its reply, as they are on the wire.
    Result<Frame> exchange(const QString& op, QJsonObject fields, const QByteArray& body = {});

    /// Returns once something has changed in the caller's tenants. Needs a `Subscribe` first. Unless
    /// that asked to `follow`, it needs some call between one wait and the next, and the kind is always the
    /// widest.
    Result<ChangeKind> awaitChange(QDeadlineTimer deadline = QDeadlineTimer::Forever);

private:
    Client(Home home, Wire wire, std::stop_token stop);
    /// Gives nothing after that much silence.
    Result<std::optional<Frame>> receive(Duration patience);

    Home m_home;
    Wire m_wire;
    std::stop_token m_stop;
    FrameDecoder m_decoder;
    LoginContext m_context;
    Identity m_identity;
    PrincipalView m_profile;
    std::optional<ChangeKind> m_change; ///< The widest that was announced during a call.
    bool m_awaitsAnswer = false;
    std::optional<Error> m_dismissal; ///< Why the executor hung up, if it said.
};

/// Ends a home's executor and waits until it has let go of the home. Says whether one was running.
Result<bool> stopExecutor(const Home& home);

} // namespace countersign
