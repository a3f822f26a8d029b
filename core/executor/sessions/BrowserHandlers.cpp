#include "executor/handlers/Handlers.h"
#include "executor/sessions/SessionCase.h"

namespace countersign::handle {
namespace {

constexpr qint64 kMaxOrderBytes = 64 * kKiB;
constexpr int kFirstErrorStatus = 400;

QString describeRules(const NetworkRule& network)
{
    return network.isOpen() ? "Only these requests are allowed in this task: " + network.texts().join("; ")
                            : "The network is closed to this task.";
}

/// The order was carried out, but led to an error page, or to less than it seemed to.
bool fellShort(const QJsonObject& page)
{
    return page.contains("failure")
           || (page["arrived"].toBool() && page["status"].toInt() >= kFirstErrorStatus);
}

/// Of a page, a requester who may not see it learns only whether the order succeeded.
Result<Frame> shareOf(const Result<CallResult>& result, Shares shares, const QString& rules)
{
    if (shares >= Shares::Output) {
        if (!result)
            return Failure(result.error());
        Frame page{result->value, result->body};
        page.header["rules"] = rules;
        return page;
    }
    if (result ? fellShort(result->value) : result.error().code == ErrorCode::BrowserFailed)
        return fail(ErrorCode::BrowserFailed,
                    "The browser could not do this. The policy does not share why.");
    return result.map([](const CallResult&) { return Frame{{{"withheld", true}}}; });
}

} // namespace

Result<> browse(const Request& request, const Browse& asked, const Respond<Frame>& respond)
{
    const SessionCase subject = TRY(SessionCase::of(request, asked.task, "browser"));
    Frame order{asked.order};
    order.header["tab"] = 0; // Those of the task's code count from 1.
    const QString action = order.text("action");
    if (order.encode().size() > kMaxOrderBytes)
        return fail(ErrorCode::Usage, "This order to the browser is too long.");
    if (action == "download")
        return fail(ErrorCode::Usage,
                    "Code fetches a file: from countersign import downloads; downloads.get(url)");
    if (QStringList{"text", "html", "tables", "links", "read", "screenshot"}.contains(action))
        TRY(subject.require(Shares::Output, "see a page"));

    subject.mirror()(
        [order](LiveSession& real, const CallMirror::Done& done) {
            real.calls.orderBrowser(order, [done](const Result<CallResult>&) { done(); });
        },
        order.encode().size());
    const QString rules = describeRules(subject.context().contract.terms().network);
    subject.session().calls.orderBrowser(order, [action, rules, reply = subject.reply(respond)](
                                                    const Result<CallResult>& result) {
        reply([action, rules, result](Shares shares) {
            return shareOf(result, shares, rules).map_error([&](Error error) {
                if (action == "open"
                    && (error.code == ErrorCode::BrowserFailed || error.code == ErrorCode::NetworkRefused))
                    error.message += ' ' + rules;
                return error;
            });
        });
    });
    return {};
}

Result<> automate(const Request& request, const Automate& asked, const Respond<Frame>& respond)
{
    // It is the whole DevTools protocol, with which any of a page's bytes can be had.
    const auto allows
        = [](Shares shares) { return checkShares(shares, Shares::Files, "drive the browser over a stream"); };
    const SessionCase subject = TRY(SessionCase::of(request, asked.task, "browser"));
    TRY(allows(subject.context().task.isRehearsal() ? Shares::Nothing
                                                    : subject.shares())); // A stream cannot be run twice.
    LiveSession& session = subject.session();
    if (asked.verb == "open")
        session.live->endStep(TRY(session.live->beginStep(StepKind::Call, "automate", {})), {});

    const QJsonObject order{
        {"action", "automate"}, {"verb", asked.verb.left(16)}, {"stream", asked.stream.left(64)}};
    if (request.body.size() > kMaxFrameBytes - kKiB)
        return fail(ErrorCode::Usage, "This message to the browser is too long.");
    session.calls.browser().order(
        {order, request.body}, [=, reply = subject.reply(respond)](const Result<Frame>& said) {
            reply([=](Shares shares) -> Result<Frame> {
                TRY(allows(shares));
                if (TRY(said).header.contains("problem"))
                    return fail(ErrorCode::BrowserFailed, said->text("problem").left(kKiB));
                return Frame{{}, said->body};
            });
        });
    return {};
}

} // namespace countersign::handle
