#include "executor/workflow/RecordedWeb.h"

#include "base/Json.h"
#include "executor/calls/PageSteps.h"
#include "executor/workflow/Provenance.h"
#include "gateway/Messages.h"

#include <QRegularExpression>

namespace countersign {

namespace {

constexpr Duration kRebuildTime = 6min; // Less than a check's, which then goes on without it.

QString withoutQuery(const QString& address)
{
    return address.section('?', 0, 0);
}

QString siteOf(const QString& address)
{
    return Url::parse(address.section('#', 0, 0)).map(&Url::origin).value_or(QString());
}

/// Pages put the time or a random number in an address, so that no cache answers it.
QString withoutCacheBuster(QString address)
{
    static const QRegularExpression buster(R"((?<=[?&=])(1\d{9}(\d{3})?|0\.\d{10,})(?=&|\z))");
    return address.remove(buster);
}

} // namespace

RecordedWeb::RecordedWeb(const std::vector<StepRecord>& steps, Blobs blobs, const CellSite& site,
                         const std::stop_token& stop)
    : m_blobs(std::move(blobs))
    , m_browser(kRebuildTime, 0, site,
                [this](const Frame& call, const Answer& answer) { answer(serve(call)); })
    , m_onStop(stop, [this] { m_browser.end(); })
{
    for (const StepRecord& step : steps) {
        if (step.kind == StepKind::Retry) {
            m_steps.clear();
            m_changedSites.clear();
            m_wasAutomated = false;
        } else if (step.isSource() && step.action != "HEAD") {
            m_steps.push_back(step);
        } else if (step.kind == StepKind::Call) {
            m_wasAutomated = m_wasAutomated || step.action == "automate";
            if (step.detail == kPageChanged)
                m_changedSites.insert(siteOf(step.location));
        }
    }
    QSet<QByteArray> seen;
    for (const StepRecord& step : m_steps) {
        m_byPath.insert(withoutQuery(step.target), &step);
        // A workbook that was withheld from the task's code is evidence all the same.
        const bool isWhole
            = step.status / 100 == 2 && (step.state == StepState::Done || step.state == StepState::Withheld);
        const QByteArray identity
            = step.digest.bytes() + (step.isByBrowser ? '+' : '-') + step.target.toUtf8();
        if (isWhole && step.hasContent() && (step.isText || step.kind == StepKind::Download)
            && !seen.contains(identity)) {
            seen.insert(identity);
            m_answers.push_back(&step);
        }
    }
}

Result<File> RecordedWeb::list() const
{
    constexpr qsizetype kMostRedirects = 20;
    QMultiHash<QString, QString> redirectedFrom;
    for (const StepRecord& step : m_steps) {
        if (!step.location.isEmpty() && !redirectedFrom.contains(step.location, step.target))
            redirectedFrom.insert(step.location, step.target);
    }
    std::vector<FetchedAnswer> answers;
    for (const StepRecord* step : m_answers) {
        QStringList addresses{step->target};
        for (qsizetype at = 0; at < std::min(addresses.size(), kMostRedirects); ++at) {
            addresses += redirectedFrom.values(addresses[at]);
            addresses.removeDuplicates();
        }
        const bool mayHaveChanged
            = step->isByBrowser && (m_wasAutomated || m_changedSites.contains(siteOf(step->target)));
        answers.push_back({addresses, step->name, step->contentType, step->size, step->sent,
                           step->isByBrowser, mayHaveChanged});
    }
    return File::inMemory(compactJson({{"answers", encode(answers)}}));
}

const StepRecord* RecordedWeb::stepOf(qint64 answer) const
{
    return answer >= 0 && answer < std::ssize(m_answers) ? m_answers[answer] : nullptr;
}

Result<File> RecordedWeb::open(qint64 answer) const
{
    const StepRecord* step = stepOf(answer);
    return step ? m_blobs.open(step->digest) : fail(ErrorCode::NotFound, "The task fetched no such answer.");
}

QByteArray RecordedWeb::rebuild(qint64 answer)
{
    const StepRecord* step = stepOf(answer);
    return step ? visit(*step).value_or(Frame()).body : QByteArray();
}

Result<Frame> RecordedWeb::draw(qint64 answer, const QString& key, const QString& value, Extent extent)
{
    const StepRecord* step = stepOf(answer);
    if (!step)
        return fail(ErrorCode::NotFound, "The task fetched no such answer.");
    // Even a page that lacks a script or a style is shown, since the marks say what was found in it.
    if (const auto visited = m_page == step ? Frame() : visit(*step);
        !visited && visited.error().code != ErrorCode::NetworkRefused)
        return Failure(visited.error());
    return m_browser.ask(
        {{"action", "mark"}, {"tab", 0}, {"key", key}, {"value", value}, {"whole", extent == Extent::Page}});
}

Result<Frame> RecordedWeb::visit(const StepRecord& page)
{
    if (page.action != "GET")
        return fail(ErrorCode::BrowserFailed, "The answer to a form is not opened again.");
    std::unique_lock lock(m_mutex);
    m_page = &page;
    m_served.clear();
    m_isWhole = true;
    lock.unlock();
    const Frame opened = TRY(m_browser.ask({{"action", "visit"}, {"tab", 0}, {"url", page.target}}));

    // By leaving a script or its data unfetched, a task could choose what the page shows.
    lock.lock();
    if (!m_isWhole)
        return fail(ErrorCode::NetworkRefused, "The page needs something that the task never fetched.");
    const QString referrer = "\nReferer: " + page.target + '\n';
    const bool mayGrow = opened.header["result"]["has_more"].toBool()
                         || std::ranges::any_of(m_answers, [&](const StepRecord* step) {
                                return step->number > page.number && step->contentType.contains("json")
                                       && !m_served.contains(step) && step->sent.contains(referrer);
                            });
    lock.unlock();
    return mayGrow ? m_browser.ask({{"action", "gather"}, {"tab", 0}, {"page", 1}, {"seconds", 20}}) : opened;
}

/// The page in hand, or else the last answer, since an earlier one may have come before a login.
const StepRecord* RecordedWeb::recordOf(const QString& method, const Url& url, const QByteArray& body) const
{
    const QString address = url.text();
    if (m_page && method == "GET" && address == m_page->target)
        return m_page;
    const StepRecord* best = nullptr;
    const auto rankOf = [&](const StepRecord* step) {
        return std::tuple(step->target == address, step->status > 0, step->isByBrowser, step->number);
    };
    for (const StepRecord* step : m_byPath.values(withoutQuery(address))) {
        const bool hasBody = body.isEmpty() ? !step->sent.contains("\n\n")
                                            : step->sent.endsWith("\n\n" + QString::fromUtf8(body));
        if (step->action == method && hasBody
            && withoutCacheBuster(step->target) == withoutCacheBuster(address)
            && (!best || rankOf(step) > rankOf(best)))
            best = step;
    }
    return best;
}

Result<CallResult> RecordedWeb::serve(const Frame& call)
{
    const Failure unrecorded = fail(ErrorCode::NetworkRefused, "The task was given no such answer.");
    if (call.text("call") != "fetch" || call.header["background"].toBool())
        return unrecorded;
    const WebRequest request = TRY(WebRequest::fromCall(call));
    const std::scoped_lock lock(m_mutex);
    const StepRecord* step = recordOf(request.method, request.url, request.body);
    if (!step || step->status == 0 || step->state == StepState::Withheld) {
        const QByteArray accepted = request.headers.value("Accept");
        const bool isOnlyLooks
            = accepted.startsWith("image/")
              || request.url.path().contains(QRegularExpression(R"(\.(woff2?|[ot]tf|ico)\z)"));
        const bool wasTried
            = std::ranges::any_of(m_byPath.values(withoutQuery(request.url.text())),
                                  [](const StepRecord* tried) { return tried->status / 100 != 2; });
        m_isWhole = m_isWhole && (isOnlyLooks || wasTried || step || request.method != "GET");
        return unrecorded;
    }
    m_served.insert(step);

    // An answer's headers are not kept, but for its type. Here every origin may read it.
    Headers headers;
    headers.set("Content-Type", step->contentType.isEmpty() && step == m_page ? "text/html; charset=utf-8"
                                                                              : step->contentType.toLatin1());
    if (!step->location.isEmpty())
        headers.set("Location", step->location.toUtf8());
    if (request.headers.has("Origin")) {
        headers.set("Access-Control-Allow-Origin", request.headers.value("Origin"));
        headers.set("Access-Control-Allow-Credentials", "true");
        headers.set("Access-Control-Allow-Headers", request.headers.value("Access-Control-Request-Headers"));
    }
    CallResult result{{{"status", step->status}, {"headers", headers.toJson()}}};
    if (step->hasContent())
        result.file = std::make_shared<const File>(TRY(m_blobs.open(step->digest)));
    return result;
}

} // namespace countersign
