#include "agents/serving/HttpMessages.h"

#include "base/Json.h"

#include <QUrlQuery>

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>

namespace countersign::serving {

Result<Request> Request::parseHead(const QByteArray& head)
{
    namespace http = boost::beast::http;
    const auto bytesOf = [](const auto& text) { return QByteArray(text.data(), std::ssize(text)); };

    http::request_parser<http::empty_body> parser;
    parser.header_limit(head.size()); // The caller has limits of its own.
    parser.body_limit(std::numeric_limits<qint64>::max());
    boost::beast::error_code error;
    parser.put(boost::asio::const_buffer(head.data(), head.size()), error);
    if (error || !parser.is_header_done())
        return fail(ErrorCode::Usage,
                    "This is not an HTTP request: " + QString::fromStdString(error.message()) + '.');
    const auto& message = parser.get();
    if (message.count(http::field::transfer_encoding) > 0)
        return fail(ErrorCode::Usage, "Give the body's length in Content-Length.");

    const QByteArray target = bytesOf(message.target());
    const qsizetype mark = target.contains('?') ? target.indexOf('?') : target.size();
    Request request{.method = bytesOf(message.method_string()),
                    .path = target.first(mark),
                    .query = target.mid(mark + 1),
                    .bodyBytes = static_cast<qint64>(parser.content_length().value_or(0)),
                    .keepsAlive = parser.keep_alive() && message.version() > 10,
                    .isUpgrade = parser.upgrade()
                                 && http::token_list(message[http::field::upgrade]).exists("websocket")};
    for (const auto& field : message) {
        QByteArray& value = request.headers[bytesOf(field.name_string()).toLower()];
        value += (value.isEmpty() ? "" : ",") + bytesOf(field.value());
    }
    return request;
}

QString Request::parameter(const QString& name) const
{
    return QUrlQuery(QString::fromLatin1(query)).queryItemValue(name, QUrl::FullyDecoded);
}

Response Response::of(const QJsonObject& json)
{
    return {.headers = {{"Content-Type", "application/json"}}, .body = compactJson(json)};
}

} // namespace countersign::serving
