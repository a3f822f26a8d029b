#include "gateway/Gateway.h"

#include "base/Units.h"

#include <QNetworkInterface>

#include <span>
#include <thread>

namespace countersign {

namespace {

Failure overDownloadLimit(qint64 limit)
{
    return fail(
        ErrorCode::NetworkFailed,
        QString("The answer is larger than network.max_download, which is %1.").arg(describeSize(limit)));
}

/// The body is passed on decoded and whole, over a connection of the cell's own.
void keepWhatTheCellNeeds(Headers& headers, const Masker& masker)
{
    headers.removeHopByHop();
    for (const char* name : {"Content-Encoding", "Accept-Ranges", "Alt-Svc"})
        headers.remove(name);
    for (Headers::Field& field : headers.fields)
        field = {masker.masked(field.name), masker.masked(field.value)};
}

} // namespace

Result<> Permit::check(const QString& method, const Url& url) const
{
    if (rules.empty())
        return NetworkRule().check(method, url);
    TRY(rules.front().check(method, url));
    for (const NetworkRule& newer : std::span(rules).subspan(1)) {
        // Its own refusal would list its rules as the task's, though the contract may lack them.
        if (newer.isOpen() && !newer.check(method, url))
            return fail(ErrorCode::NetworkRefused,
                        "The policy has changed since this task began, and no longer allows this request.");
        TRY(newer.check(method, url));
    }
    return {};
}

qint64 Permit::maxDownload() const
{
    return rules.empty() ? 0 : std::ranges::min(rules, {}, &NetworkRule::maxDownload).maxDownload;
}

Gateway::Gateway(Outbound& outbound, Setup setup)
    : m_setup(std::move(setup))
    , m_router(m_setup.resolve, m_setup.proxy)
    , m_transport(outbound, m_setup.authorities, m_setup.stop)
{
}

Result<Headers> Gateway::loginFor(const WebRequest& request)
{
    return m_keeper.loginFor(request, TRY(m_setup.permit()).credentials);
}

Result<WebResponse> Gateway::fetch(WebRequest request, const ChunkSink& sink)
{
    // Before the name is looked up, since a lookup is itself a message to the outside.
    Permit permit = TRY(m_setup.permit());
    TRY(permit.check(request.method, request.url));
    std::this_thread::sleep_for(m_pace.delayAt(std::chrono::steady_clock::now()));
    const Route route = TRY(m_router.routeTo(request.url, permit.rules, QNetworkInterface::allAddresses()));
    permit = TRY(m_setup.permit()); // That may have taken a while.
    TRY(permit.check(request.method, request.url));
    const bool keepsCookies
        = TRY(m_keeper.addTo(request, permit.credentials)) || permit.portals.contains(request.url.origin());

    WebResponse response;
    Masker masker({});
    const qint64 limit = permit.maxDownload();
    qint64 size = 0;
    const auto takeHead = [&](AnswerHead head) -> Result<> {
        const QByteArray length = head.headers.value("Content-Length");
        const bool hasNoBody = request.method == "HEAD";
        if (!hasNoBody && length.toLongLong() > limit)
            return overDownloadLimit(limit);
        if (length.isEmpty() && head.headers.mediaType() == "text/event-stream")
            return fail(ErrorCode::NetworkFailed, "A stream of events has no end, so it cannot be checked.");
        if (keepsCookies)
            m_keeper.takeCookies(request.url, head);
        masker = m_maskers.of(m_keeper.toMask());
        keepWhatTheCellNeeds(head.headers, masker);
        if (hasNoBody && !length.isEmpty())
            head.headers.set("Content-Length", masker.masked(length));
        response = {static_cast<int>(head.status), std::move(head.headers)};
        return {};
    };
    const auto takeBody = [&](QByteArrayView bytes) {
        size += bytes.size();
        return size > limit ? overDownloadLimit(limit) : masker.add(bytes, sink);
    };
    TRY(m_transport.exchange(request, route, {takeHead, takeBody, keepsCookies}));
    TRY(masker.finish(sink));
    return response;
}

} // namespace countersign
