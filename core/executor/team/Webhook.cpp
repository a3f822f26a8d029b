#include "executor/team/Webhook.h"

#include "base/Json.h"
#include "executor/Log.h"

namespace countersign {

namespace {

constexpr qsizetype kMaxListedItems = 100;
constexpr Duration kGatheringTime = 1s;
constexpr qint64 kMostDoublings = 8;

std::optional<QJsonObject> waitingItemIn(const Event& event)
{
    const auto item = [&](const char* kind, const char* field) {
        return QJsonObject{{"for", kind}, {"tenant", event.tenant}, {"id", event.details[field]}};
    };
    if (event.name == "artifact.checked")
        return item(decode<ArtifactState>(event.details["state"]) == ArtifactState::Quarantined ? "release"
                                                                                                : "review",
                    "artifact");
    if (event.name == "artifact.released")
        return item("review", "artifact");
    if (event.name == "delivery.uncertain")
        return item("reconciliation", "delivery");
    if (event.name == "ask.filed" || event.name == "ask.exception")
        return item("answer", "ask");
    return std::nullopt;
}

Result<> postJson(Outbound& outbound, const QString& url, const QByteArray& body, const Home& home,
                  const std::stop_token& stop)
{
    const Proxy proxy = TRY(Proxy::of(home));
    const PostNotice job{url, proxy.carries(TRY(Url::parse(url))) ? proxy : Proxy(),
                         home.file(kAuthoritiesFile)};
    const auto process = TRY(outbound.start([stop](Duration silence) -> Result<> {
        if (stop.stop_requested() || silence > 2 * PostNotice::kTimeout)
            return fail(ErrorCode::NetworkFailed, "It was given up before an answer had come.");
        return {};
    }));
    TRY(process->ask(job, body));
    return {};
}

} // namespace

Webhook::Webhook(CachedStore& store, Outbound& outbound, QString url)
    : m_store(store)
    , m_outbound(outbound)
    , m_url(std::move(url))
{
    m_timer.setSingleShot(true);
    m_timer.callOnTimeout([this] { post(); });
    store.listen(&m_timer, [this](const Event& event) { note(event); });
}

void Webhook::note(const Event& event)
{
    const auto item = waitingItemIn(event);
    if (!item)
        return;
    if (m_items.size() < kMaxListedItems)
        m_items.append(*item);
    else
        ++m_unlisted;
    if (!m_isPosting && !m_timer.isActive())
        m_timer.start(kGatheringTime);
}

void Webhook::post()
{
    m_isPosting = true;
    const QByteArray body = compactJson({{"event", "work.waiting"},
                                         {"executor", m_store.executorId()},
                                         {"items", m_items},
                                         {"more", m_unlisted}});
    m_worker.run(
        {},
        [body, &outbound = m_outbound, url = m_url, home = m_store.home()](const std::stop_token& stop) {
            return postJson(outbound, url, body, home, stop);
        },
        [this, sent = m_items.size(), counted = m_unlisted](const Result<>& outcome) {
            finish(outcome, sent, counted);
        });
}

void Webhook::finish(const Result<>& outcome, qsizetype sent, qint64 counted)
{
    m_isPosting = false;
    m_failures = outcome ? 0 : m_failures + 1;
    if (outcome) {
        while (sent-- > 0)
            m_items.removeFirst();
        m_unlisted -= counted;
    } else {
        Log::warn("webhook.failed", {{"cause", outcome.error().message}});
    }
    if (!m_items.isEmpty() || m_unlisted > 0)
        m_timer.start(kGatheringTime * (1 << std::min(m_failures, kMostDoublings)));
}

} // namespace countersign
