#include "agents/agentcore/Routes.h"

#include <QRegularExpression>

namespace countersign::agentcore {
namespace {

struct Route {
    const char* method;
    const char* path; ///< After the collection's name. A star is an interpreter's or a browser's id.
    Result<Response> (*answer)(const Call&);
    const Kind* only = nullptr;
};

constexpr std::array kRoutes{Route{"POST", "", listResources},
                             Route{"PUT", "", refuseChange},
                             Route{"GET", "*", getResource},
                             Route{"DELETE", "*", refuseChange},
                             Route{"PUT", "*/sessions/start", startSession},
                             Route{"GET", "*/sessions/get", getSession},
                             Route{"POST", "*/sessions/list", listSessions},
                             Route{"PUT", "*/sessions/stop", stopSession},
                             Route{"POST", "*/tools/invoke", invokeTool, &kInterpreter},
                             Route{"POST", "*/sessions/invoke", invokeBrowser, &kBrowser},
                             Route{"PUT", "*/sessions/streams/update", updateStream, &kBrowser}};

Failure noSuchOperation()
{
    return fail(ErrorCode::NotFound, "Countersign does not have this operation. It serves the sessions of "
                                     "code interpreters and browsers, and lists those.");
}

/// The identifier may be given as an ARN.
QString identifierIn(const QByteArray& segment)
{
    return QString::fromUtf8(QByteArray::fromPercentEncoding(segment)).section('/', -1);
}

Result<Response> answer(Service& service, Wire& wire, const Request& request, const QString& region)
{
    QByteArrayList segments = request.path.split('/');
    segments.removeAll({});
    const QByteArray collection = segments.isEmpty() ? QByteArray() : segments.takeFirst();
    const Kind& kind = collection == kBrowser.collection ? kBrowser : kInterpreter;
    const QString identifier
        = segments.isEmpty() ? QString() : identifierIn(std::exchange(segments.front(), "*"));
    const auto* found = std::ranges::find_if(kRoutes, [&, path = segments.join('/')](const Route& each) {
        return request.method == each.method && path == each.path && (!each.only || each.only == &kind);
    });
    if (found == kRoutes.end() || collection != kind.collection)
        return noSuchOperation();
    const auto body = Arguments::parse(request.body);
    if (!body)
        return refusalOf(body.error(), "CannotParse");
    Client& client = *TRY(service.line.client());
    return found->answer({service, client, wire, request, region, kind, identifier, *body});
}

Result<> upgrade(Service& service, Wire& wire, const Request& request, const QString& region)
{
    static const QRegularExpression form(R"(\A/browser-streams/([^/]+)/sessions/([^/]+)/automation\z)");
    const auto match = form.match(QString::fromLatin1(request.path));
    if (!match.hasMatch() || request.method != "GET")
        return noSuchOperation();
    Client& client = *TRY(service.line.client());
    return serveAutomation({service, client, wire, request, region, kBrowser,
                            identifierIn(match.captured(1).toLatin1()), Arguments()},
                           match.captured(2));
}

} // namespace

bool route(Service& service, Wire& wire, const Request& request, const QString& region)
{
    if (request.isUpgrade) {
        if (const auto served = upgrade(service, wire, request, region); !served)
            wire.refuse(refusalOf(served.error()));
        return false;
    }
    const auto response = answer(service, wire, request, region);
    if (response)
        wire.send(*response);
    else
        wire.send(wire.isStreaming() ? Response{.body = exceptionFrame(response.error())}
                                     : refusalOf(response.error()));
    return true;
}

} // namespace countersign::agentcore
