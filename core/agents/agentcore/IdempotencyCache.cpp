#include "agents/agentcore/IdempotencyCache.h"

#include "base/Limits.h"
#include "base/Time.h"

namespace countersign::agentcore {
namespace {

constexpr size_t kMaxKeys = 20'000;
constexpr qint64 kSmallAnswerBytes = kKiB;
constexpr qint64 kMaxLargeBytes = 64 * kMiB;

Digest fingerprintOf(const Request& request)
{
    Hasher hasher;
    hasher.add(request.path + '?' + request.query + '\n');
    for (auto header = request.headers.cbegin(); header != request.headers.cend(); ++header) {
        if (header.key().endsWith("-session-id"))
            hasher.add(*header + '\n');
    }
    hasher.add(request.body);
    return hasher.finish();
}

} // namespace

Result<Response> IdempotencyCache::run(const QByteArray& key, const Request& request,
                                       const Failures& failures, const Work& work,
                                       const std::function<void()>& waiting)
{
    if (key.isEmpty())
        return work();
    const QByteArray name = Digest::of(key).bytes();
    const Digest fingerprint = fingerprintOf(request);
    std::unique_lock lock(m_mutex);
    if (m_entries.contains(name)) {
        const Entry earlier = m_entries[name];
        lock.unlock();
        if (earlier.request != fingerprint)
            return refusalOf({ErrorCode::Usage, "This token was used for a different request."},
                             "IdempotentParameterMismatchException");
        if (!earlier.answer.valid())
            return fail(ErrorCode::Conflict, "This was done already, and its answer is no longer kept.");
        while (earlier.answer.wait_for(500ms) != std::future_status::ready)
            waiting();
        return earlier.answer.get();
    }
    std::promise<Result<Response>> promise;
    m_entries[name] = {fingerprint, promise.get_future()};
    lock.unlock();

    Result<Response> answer = work();
    promise.set_value(answer);
    lock.lock();
    if (!answer && failures == Failures::Forgotten)
        m_entries.remove(name);
    else
        remember(name, answer ? answer->body.size() : 0);
    return answer;
}

void IdempotencyCache::remember(const QByteArray& key, qint64 bytes)
{
    m_ended.push_back(key);
    if (bytes > kSmallAnswerBytes) {
        m_large.emplace_back(key, bytes);
        m_largeBytes += bytes;
    }
    while (m_largeBytes > kMaxLargeBytes
           || (m_ended.size() > kMaxKeys && !m_large.empty() && m_large.front().first == m_ended.front())) {
        m_entries[m_large.front().first].answer = {};
        m_largeBytes -= m_large.front().second;
        m_large.pop_front();
    }
    if (m_ended.size() > kMaxKeys) {
        m_entries.remove(m_ended.front());
        m_ended.pop_front();
    }
}

} // namespace countersign::agentcore
