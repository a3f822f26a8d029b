#include "agents/agentcore/AwsResponses.h"

#include <QtEndian>

#include <zlib.h>

namespace countersign::agentcore {
namespace {

struct Fault {
    int status;
    QByteArray name;
};

/// Clients try again after a 500, so that is kept for faults of the executor's own.
Fault faultOf(ErrorCode code)
{
    switch (code) {
    case ErrorCode::NotFound:
        return {404, "ResourceNotFoundException"};
    case ErrorCode::Conflict:
        return {409, "ConflictException"};
    case ErrorCode::LimitBusy:
        return {402, "ServiceQuotaExceededException"};
    case ErrorCode::Internal:
    case ErrorCode::Storage:
    case ErrorCode::Unreachable:
    case ErrorCode::CellUnavailable:
        return {500, "InternalServerException"};
    default:
        break;
    }
    if (exitStatusOf(code) == ExitStatus::Failed) // A limit or a fault has ended the session.
        return faultOf(ErrorCode::Conflict);
    return exitStatusOf(code) == ExitStatus::BadUsage ? Fault{400, "ValidationException"}
                                                      : Fault{403, "AccessDeniedException"};
}

Response responseOf(const Fault& fault, const QJsonObject& body)
{
    Response response = Response::of(body);
    response.status = fault.status;
    response.headers["x-amzn-ErrorType"] = fault.name;
    return response;
}

template <class Number>
QByteArray bigEndian(qint64 value)
{
    QByteArray bytes(sizeof(Number), Qt::Uninitialized);
    qToBigEndian(static_cast<Number>(value), bytes.data());
    return bytes;
}

QByteArray withChecksum(const QByteArray& bytes)
{
    const auto sum = ::crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    return bytes + bigEndian<quint32>(static_cast<qint64>(sum));
}

QByteArray frameOf(const QByteArray& kind, const QByteArray& type, const QByteArray& json)
{
    constexpr char kStringType = 7;
    constexpr qint64 kFramingBytes = 16;
    const auto header = [](const QByteArray& name, const QByteArray& value) -> QByteArray {
        return bigEndian<quint8>(name.size()) + name + kStringType + bigEndian<quint16>(value.size()) + value;
    };
    const QByteArray headers = header(":message-type", kind) + header(':' + kind + "-type", type)
                               + header(":content-type", "application/json");
    const QByteArray lengths = bigEndian<quint32>(kFramingBytes + headers.size() + json.size())
                               + bigEndian<quint32>(headers.size());
    return withChecksum(withChecksum(lengths) + headers + json);
}

} // namespace

Response refusalOf(const Error& error, const QString& reason)
{
    const Fault fault = faultOf(error.code);
    QJsonObject body{{"message", error.message}};
    if (fault.status == 400)
        body["reason"] = reason;
    return responseOf(fault, body);
}

Response throttled(const QString& message)
{
    return responseOf({429, "ThrottlingException"}, {{"message", message}});
}

QByteArray eventFrame(const QByteArray& type, const QByteArray& json)
{
    return frameOf("event", type, json);
}

QByteArray exceptionFrame(const Error& error)
{
    const QByteArray name = faultOf(error.code).name;
    return frameOf("exception", name.first(1).toLower() + name.sliced(1), refusalOf(error).body);
}

} // namespace countersign::agentcore
