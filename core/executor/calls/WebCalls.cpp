#include "executor/calls/WebCalls.h"

#include "base/Json.h"
#include "executor/workflow/ArtifactCheck.h"
#include "executor/workflow/Attempt.h"
#include "gateway/Lookup.h"
#include "gateway/Masker.h"
#include "sandbox/InspectorCell.h"

#include <QUrl>

namespace countersign {

namespace {

constexpr int kMaxRedirects = 20;
constexpr int kFirstErrorStatus = 400;
constexpr qsizetype kMaxContentTypeBytes = 200;

QString canonicalOrAsGiven(const QString& address)
{
    return Url::parse(address).map(&Url::text).value_or(address);
}

std::shared_ptr<const File> fileOf(const std::shared_ptr<Blobs::Draft>& draft)
{
    return {draft, &draft->file()};
}

Failure withheldFor(const Findings& findings)
{
    QStringList codes;
    for (const Finding& finding : findings) {
        if (finding.severity == Severity::Blocking && !codes.contains(finding.code))
            codes.append(finding.code);
    }
    return fail(ErrorCode::DownloadWithheld,
                QString("This download is quarantined (%1), so it is withheld. If it is a workbook, "
                        "countersign.downloads.values(url) gives its visible values.")
                    .arg(codes.join(", ")));
}

} // namespace

WebCalls::WebCalls(LiveTask& live, const std::stop_token& stop)
    : m_live(live)
    , m_stop(stop)
    , m_gateway(live.outbound, {[&live] { return live.permit(); }, systemResolver(stop),
                                live.home.file(kAuthoritiesFile), stop, Proxy::of(live.home)})
{
}

StepRecord WebCalls::fetch(const Frame& call, UserAgent userAgent, const Answer& answer)
{
    const auto request = WebRequest::fromCall(call);
    const bool isForIcon = request && request->url.path() == "/favicon.ico" && !request->url.query();
    if (userAgent == UserAgent::Browser && (call.header["background"].toBool() || isForIcon)) {
        refuseBackground(call, answer);
        return {};
    }
    auto step = m_live.beginStep(StepKind::Request, call.text("method"), canonicalOrAsGiven(call.text("url")),
                                 request ? request->describeSent() : QString());
    if (!step) {
        answer(Failure(step.error()));
        return {};
    }
    const auto form
        = request && userAgent == UserAgent::Browser ? PortalForm::of(*request, m_live.terms) : std::nullopt;
    if (const auto permit = form ? m_live.permit() : Permit();
        form && permit && !permit->check(request->method, request->url)) {
        if (const auto held = hold(*form, *request, *step, answer); !held) {
            answer(Failure(held.error()));
            m_live.endStep(*step, held);
        }
        return {};
    }
    std::shared_ptr<Blobs::Draft> snapshot;
    const auto result = request.and_then(
        [&](const WebRequest& checked) { return exchange(checked, userAgent, *step, snapshot); });
    answer(result);
    return m_live.endStep(*step, outcomeOf(result), snapshot);
}

Result<WebCalls::Fetched> WebCalls::fetchForInspector(const QString& address)
{
    QString next = address;
    for (int hops = 0; hops < kMaxRedirects; ++hops) {
        const QJsonArray headers{QJsonArray{"Accept", "*/*"}, QJsonArray{"User-Agent", "Countersign"}};
        QJsonArray answered;
        const StepRecord step = fetch({{{"method", "GET"}, {"url", next}, {"headers", headers}}, {}},
                                      UserAgent::Code, [&](const Result<CallResult>& result) {
                                          if (result)
                                              answered = result->value["headers"].toArray();
                                      });
        if (step.status / 100 == 2 && step.hasContent())
            return Fetched{std::make_shared<const File>(TRY(m_live.blobs.open(step.digest))),
                           step.contentType, step.kind == StepKind::Download, answered};
        next = step.location;
        if (next.isEmpty())
            break;
    }
    return fail(ErrorCode::NetworkFailed, "It could not be fetched.");
}

/// `snapshot` is set if it is still to be made durable, which the cell need not wait for.
Result<CallResult> WebCalls::exchange(const WebRequest& request, UserAgent userAgent, StepRecord& step,
                                      std::shared_ptr<Blobs::Draft>& snapshot)
{
    const auto body = TRY(m_live.blobs.draft());
    ResponseKind kind;
    WebResponse response = TRY(m_gateway.fetch(request, [&](QByteArrayView bytes) -> Result<> {
        TRY(m_live.keep(bytes.size()));
        kind.add(bytes);
        return body->write(bytes);
    }));
    step.status = response.status;
    step.state = response.status < kFirstErrorStatus ? StepState::Done : StepState::Failed;
    step.name = fileNameOf(request.url, response.headers);
    step.isText = kind.isText();
    step.contentType
        = QString::fromLatin1(response.headers.value("Content-Type").left(kMaxContentTypeBytes)).toLower();
    step.isByBrowser = userAgent == UserAgent::Browser;
    if (response.status / 100 == 3 && response.headers.has("Location")) {
        step.location = request.url.resolved(QString::fromUtf8(response.headers.value("Location")))
                            .map(&Url::text)
                            .value_or(QString());
        const std::scoped_lock lock(m_mutex);
        m_redirects[step.target] = step.location;
    }
    if (kind.isDownload(response.headers, userAgent)) {
        step.kind = StepKind::Download;
        const auto screened = screen(step, *body);
        if (const std::scoped_lock lock(m_mutex); step.inspection && step.state == StepState::Done)
            m_downloads[step.target] = {.target = step.target, .name = step.name, .digest = step.digest};
        TRY(screened);
    } else {
        snapshot = body;
    }
    response.headers.remove("X-Countersign-Error"); // A server cannot speak for the gateway.
    response.headers.set("X-Countersign-Name", QUrl::toPercentEncoding(step.name));
    return CallResult{
        {{"status", response.status}, {"headers", response.headers.toJson()}}, {}, fileOf(body)};
}

Result<> WebCalls::screen(StepRecord& step, Blobs::Draft& content)
{
    step.digest = TRY(content.finish());
    step.size = content.file().size();
    const ArtifactCheck checking{.artifact = {.name = step.name, .digest = step.digest},
                                 .rules = {ArtifactRule()},
                                 .secrets = m_gateway.secrets(),
                                 .home = m_live.home,
                                 .blobs = m_live.blobs};
    const std::scoped_lock lock(m_inspecting);
    const auto found = checking.run(m_stop, [](const Progress&) {});
    step.inspection = found ? *found : Inspection::cutShortBy(found.error());
    return isBlocking(step.inspection->findings) ? withheldFor(step.inspection->findings) : Result<>();
}

Result<> WebCalls::hold(const PortalForm& form, const WebRequest& request, const StepRecord& step,
                        const Answer& answer)
{
    const Headers login = TRY(m_gateway.loginFor(request));
    TRY(m_live.keep(request.body.size()));
    const auto body = TRY(m_live.blobs.draft());
    TRY(body->write(request.body));
    const StoredOutput output{.name = form.fileName,
                              .digest = TRY(body->finish()),
                              .size = request.body.size(),
                              .action = ActionTerms{.effect = form.effect, .address = request.url.text()}};
    m_live.desk.holdForm(output, login, [=, live = m_live.shared_from_this()](const Result<>& held) {
        const Error waits{ErrorCode::NetworkRefused,
                          QString("This form has not been sent yet. It waits for a person's approval, as %1, "
                                  "and is then sent for you. Do not submit it again.")
                              .arg(output.name)};
        const Failure refusal(held ? waits : held.error());
        live->endStep(step, refusal);
        answer(refusal);
    });
    return {};
}

/// One step for each site is enough to show what Chromium wanted.
void WebCalls::refuseBackground(const Frame& call, const Answer& answer)
{
    const Failure refusal
        = fail(ErrorCode::NetworkRefused, "Chromium asked for this by itself, and not for the page.");
    answer(refusal);
    std::unique_lock lock(m_mutex);
    const qsizetype known = m_backgroundSites.size();
    m_backgroundSites.insert(Url::parse(call.text("url")).map(&Url::origin).value_or(QString()));
    if (m_backgroundSites.size() == known)
        return;
    lock.unlock();
    if (const auto step = m_live.beginStep(StepKind::Background, call.text("method"), call.text("url")))
        m_live.endStep(*step, refusal);
}

std::optional<StepRecord> WebCalls::downloadAt(const QString& address) const
{
    const std::scoped_lock lock(m_mutex);
    QString last = canonicalOrAsGiven(address);
    for (int hops = 0; hops < kMaxRedirects && !m_downloads.contains(last); ++hops)
        last = m_redirects.value(last);
    return m_downloads.contains(last) ? std::optional(m_downloads[last]) : std::nullopt;
}

void WebCalls::values(const Frame& call, const Answer& answer)
{
    const auto download = downloadAt(call.text("url"));
    if (!download) {
        answer(CallResult{{{"fetched", false}}});
        return;
    }
    answer(m_live.beginStep(StepKind::Call, "values", download->target).and_then([&](const StepRecord& step) {
        auto result = readValues(*download);
        m_live.endStep(step, outcomeOf(result));
        return result;
    }));
}

/// A workbook is compressed, so the gateway could not mask a secret that its server put in a cell.
Result<CallResult> WebCalls::readValues(const StepRecord& download)
{
    const File content = TRY(m_live.blobs.open(download.digest));
    const auto lines = TRY(m_live.blobs.draft());
    const ChunkSink write = [&](QByteArrayView bytes) {
        return m_live.keep(bytes.size()).and_then([&] { return lines->write(bytes); });
    };
    Masker masker(m_gateway.secrets());
    const std::scoped_lock lock(m_inspecting);
    TRY(TRY(InspectorCell::start(m_stop)).values({download.name, &content}, [&](QByteArrayView bytes) {
        return masker.add(bytes, write);
    }));
    TRY(masker.finish(write));
    return CallResult{{{"fetched", true}}, {}, fileOf(lines)};
}

} // namespace countersign
