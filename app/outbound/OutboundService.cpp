#include "OutboundService.h"

#include "base/Limits.h"
#include "delivery/Destination.h"
#include "delivery/OAuth.h"
#include "delivery/Paths.h"
#include "delivery/ToolDestination.h"
#include "platform/Descriptors.h"
#include "platform/FrameStream.h"
#include "platform/Landlock.h"
#include "transfer/Fetcher.h"

#include <QDeadlineTimer>

#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <thread>

namespace countersign {

namespace {

constexpr Duration kBetweenSignsOfLife = 250ms;
constexpr Duration kTimeToTidy = 5s;
constexpr qint64 kAnswerPieceBytes = 256 * kKiB;

/// A process whose first job is to talk to a web or mail server keeps only the files that this takes, so that
/// a server which took it over would reach neither the store nor a key.
Result<> confineFor(const Frame& job)
{
    const QJsonValue with = job.header["with"];
    const auto kind = decode<DestinationKind>(with["request"]["effect"]["kind"]);
    const bool fetches = job.text("job") == FetchUrl::kName || job.text("job") == PostNotice::kName;
    if (!fetches && !(kind && EffectRule{.kind = *kind}.isOverNetwork()))
        return {};
    return confineToReading({(fetches ? with : with["request"])["authorities"].toString(), "/usr", "/lib",
                             "/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/ld.so.cache", "/etc/hosts",
                             "/etc/host.conf", "/etc/gai.conf", "/etc/nsswitch.conf", "/etc/resolv.conf",
                             "/etc/localtime", "/dev/urandom"});
}

/// Does the jobs that come on one socket.
class OutboundWorker {
public:
    OutboundWorker(File socket, std::vector<File> contents, std::stop_token stop)
        : m_stream(std::move(socket))
        , m_contents(std::move(contents))
        , m_stop(std::move(stop))
    {
    }

    /// `begin` may start threads, since the process is confined by then.
    void serve(const std::function<void()>& begin)
    {
        auto job = m_stream.receive();
        if (!job || !confineFor(*job))
            return;
        begin();
        for (; job; job = m_stream.receive()) {
            m_body = job->body;
            const auto reply = dispatch<LookAtPath, OpenFile, ReadChunk, MakeFolder, AppendToFile, KeepFolder,
                                        SendDelivery, LookForDelivery, TestDestination, FetchUrl, PostNotice,
                                        ListServerTools, ReadByTool, FindSignIn, RequestTokens>(*job);
            std::ignore = m_stream.send(reply ? *reply : Frame{{{"error", reply.error().toJson()}}});
            m_destination.reset();
        }
    }

private:
    template <class Job, class... Others>
    Result<Frame> dispatch(const Frame& frame)
    {
        if (frame.text("job") == Job::kName) {
            const QJsonValue result = encode(TRY(run(TRY(decode<Job>(frame.header["with"])))));
            return Frame{{{"result", result}}, std::exchange(m_body, {})};
        }
        if constexpr (sizeof...(Others) > 0)
            return dispatch<Others...>(frame);
        else
            return fail(ErrorCode::Internal,
                        "countersign-outbound is of another version. Restart the executor.");
    }

    static Result<PathFacts> run(const LookAtPath& job) { return factsOf(job.path, job.names); }

    Result<PathFacts> run(const OpenFile& job)
    {
        m_opened = TRY(File::openToRead(job.path));
        m_offset = 0;
        return factsOf(m_opened);
    }

    Result<JobDone> run(const ReadChunk&)
    {
        m_body = TRY(m_opened.readAt(m_offset, kChunkBytes));
        m_offset += m_body.size();
        return {};
    }

    Result<JobDone> run(const MakeFolder& job) { return done(m_folder.make(job.path)); }
    Result<JobDone> run(const AppendToFile& job)
    {
        return done(m_folder.append(job.name, std::exchange(m_body, {})));
    }
    Result<JobDone> run(const KeepFolder&) { return done(m_folder.keep()); }

    Result<DeliveryResult> run(const SendDelivery& job)
    {
        const Gate gate = [this]() -> Result<> {
            if (!m_stream.send({{{"gate", true}}}) || !m_stream.receive())
                return fail(ErrorCode::Cancelled, "It was stopped.");
            return {};
        };
        if (m_contents.size() != std::max<size_t>(job.request.files.size(), 1))
            return unsent({ErrorCode::Internal, "The stored files could not all be handed over."});
        Destination* destination = destinationOf(job.request);
        return job.request.files.empty() ? destination->send(m_contents.front(), gate, m_stop)
                                         : destination->sendSet(m_contents, gate, m_stop);
    }

    Result<DeliveryResult> run(const LookForDelivery& job)
    {
        Destination* destination = destinationOf(job.request);
        return job.request.files.empty() ? destination->look() : destination->lookForSet();
    }
    Result<QString> run(const TestDestination& job) { return destinationOf(job.request)->test(); }

    Result<std::vector<ToolDefinition>> run(const ListServerTools& job)
    {
        return sessionFor(job.request).listTools();
    }

    Result<ToolAnswer> run(const ReadByTool& job)
    {
        const QByteArray arguments = std::exchange(m_body, {});
        ToolAnswer answer;
        std::tie(answer, m_body)
            = TRY(sessionFor(job.request).read(job.tool, arguments).and_then(answerOfRead));
        return answer;
    }

    static Result<SignInOffer> run(const FindSignIn& job) { return findSignIn(job); }
    static Result<IssuedTokens> run(const RequestTokens& job) { return requestTokens(job); }

    Result<JobDone> run(const FetchUrl& job)
    {
        // There is nothing to tidy, and a request that has not left yet must not.
        const std::stop_callback leave(m_stop, [] { ::_exit(EXIT_SUCCESS); });
        TRY(m_stream.send({{{"progress", true}}})); // This fails if the job was given up before it was read.
        QDeadlineTimer next(kBetweenSignsOfLife);
        const auto sendHead
            = [&](const AnswerHead& head) { return m_stream.send({{{"progress", encode(head)}}}); };
        const auto gather = [&](QByteArrayView bytes) -> Result<> {
            if (m_body.append(bytes).size() < kAnswerPieceBytes && !next.hasExpired())
                return {};
            TRY(m_stream.send({{{"progress", true}}, m_body}));
            m_body.resize(0); // It keeps its room.
            next.setRemainingTime(kBetweenSignsOfLife);
            return {};
        };
        return done(m_fetcher.fetch(job, std::exchange(m_body, {}), {sendHead, gather}));
    }

    Result<JobDone> run(const PostNotice& job)
    {
        return done(m_fetcher.post(job, std::exchange(m_body, {})));
    }

    static Result<JobDone> done(const Result<>& outcome)
    {
        return outcome.map([] { return JobDone(); });
    }

    McpClient& sessionFor(const DeliveryRequest& request)
    {
        return m_session && m_session->isFor(request) ? *m_session : m_session.emplace(request, m_stop);
    }

    /// It lasts until the job has been answered.
    Destination* destinationOf(const DeliveryRequest& request)
    {
        m_destination = Destination::of(request);
        m_destination->onProgress([this, next = QDeadlineTimer(kBetweenSignsOfLife)]() mutable {
            if (next.hasExpired() && m_stream.send({{{"progress", true}}}))
                next.setRemainingTime(kBetweenSignsOfLife);
        });
        return m_destination.get();
    }

    FrameStream m_stream;
    std::vector<File> m_contents;
    std::stop_token m_stop;
    QByteArray m_body; ///< The job's, and then the reply's.
    File m_opened;
    qint64 m_offset = 0;
    NewFolder m_folder;
    Fetcher m_fetcher;
    std::unique_ptr<Destination> m_destination;
    std::optional<McpClient> m_session;
};

void awaitOnSocket(int socket, short event)
{
    pollfd wanted{socket, event, 0};
    TEMP_FAILURE_RETRY(::poll(&wanted, 1, -1));
}

/// The executor closes its half of the socket to ask for a stop, and the whole of it to abandon this process.
[[noreturn]] void work(File socket, std::vector<File> contents)
{
    std::stop_source stop;
    const auto watch = [stop, watched = ::dup(socket.descriptor())]() mutable {
        awaitOnSocket(watched, POLLRDHUP);
        stop.request_stop();
        awaitOnSocket(watched, POLLHUP);
        std::this_thread::sleep_for(kTimeToTidy);
        ::_exit(EXIT_FAILURE);
    };
    OutboundWorker(std::move(socket), std::move(contents), stop.get_token()).serve([&] {
        std::thread(watch).detach();
    });
    ::_exit(EXIT_SUCCESS);
}

} // namespace

void serveOutbound(File orders)
{
    std::signal(SIGCHLD, SIG_IGN); // Nobody waits for them.
    for (const int number : {SIGINT, SIGTERM, SIGPIPE, SIGXFSZ})
        std::signal(number, SIG_IGN); // The executor says when to end, and lets deliveries finish first.
    makeCurlHandle(); // Starts libcurl here, once, and not in each process.
    for (std::vector<File> handed; !(handed = receiveDescriptors(orders, kMaxDescriptors)).empty();
         handed.clear()) {
        if (::fork() == 0) {
            orders = {};
            File socket = std::move(handed.front());
            handed.erase(handed.begin());
            work(std::move(socket), std::exchange(handed, {}));
        }
    }
}

} // namespace countersign
