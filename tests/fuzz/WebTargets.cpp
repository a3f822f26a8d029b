// What crosses the gateway: a task's requests, and servers' answers.

#include "fuzz/Targets.h"
#include "gateway/Masker.h"
#include "gateway/ResponseKind.h"
#include "secrets/Unescaped.h"
#include "support/Suite.h"
#include "transfer/Inflater.h"

#include <QJsonDocument>

namespace countersign::test {
namespace {

/// However an answer is cut up, it keeps its length and loses the secret.
void fuzzMasker(const QByteArray& bytes)
{
    static const QByteArray secret = "s3cr&t/\"key\" 1";
    static const Masker fresh({secret});
    Masker masker = fresh;
    QByteArray shown;
    const auto keep = [&](QByteArrayView piece) {
        shown += piece;
        return Result<>();
    };
    const qsizetype pieceBytes = 1 + bytes.size() / 5;
    for (qsizetype at = 0; at < bytes.size(); at += pieceBytes)
        must(masker.add(bytes.mid(at, pieceBytes), keep));
    must(masker.finish(keep));
    insist(shown.size() == bytes.size() && !shown.contains(secret));

    const Unescaped bare(bytes);
    insist(bare.writtenLengthOf(bare.text().size()) <= bytes.size());
    insist(!Unescaped(fresh.masked(bytes)).text().contains(secret));
}

QByteArrayList maskerSeeds()
{
    return {R"({"a": "s3cr\u0026t\/\"key\" 1", "b": "\\ud83d\\ude00 \x41"})",
            "s3cr&amp;t&#x2F;&quot;key&#34;%201 s3cr&t/\"key\" 1"};
}

/// The first line is a cell's call. Its headers stand for the answer's too, and the rest for either body.
void fuzzWebRequest(const QByteArray& bytes)
{
    const QByteArray call = bytes.left(bytes.indexOf('\n'));
    const auto request
        = WebRequest::fromCall({QJsonDocument::fromJson(call).object(), bytes.mid(call.size() + 1)});
    if (!request)
        return;
    for (const Headers::Field& field : request->headers.fields)
        insist(!(field.name + field.value).contains('\n') && !(field.name + field.value).contains('\r'));
    insist(!request->headers.has("Host") && !request->headers.has("Transfer-Encoding"));
    insist(!fileNameOf(request->url, request->headers).contains('/'));
    ResponseKind kind;
    kind.add(request->body);
    insist(kind.isDownload(request->headers, UserAgent::Code) || kind.isText());
}

QByteArrayList webRequestSeeds()
{
    return {
        R"({"method":"POST","url":"https://a.example/b%2Fc.php","server_name":"a.example","headers":[)"
        R"(["Host","a.example"],["Content-Length","4"],["Connection","x, close"],["Content-Type","text/csv"],)"
        R"(["Content-Disposition","attachment; filename*=utf-8''a%20b"]]})"
        "\nGIF8"};
}

/// Nothing if it fails, or comes to too much.
std::optional<QByteArray> inflatedInPieces(const QByteArray& bytes, qsizetype pieceBytes)
{
    Inflater inflater("deflate");
    QByteArray all;
    const auto keep = [&](QByteArrayView piece) -> Result<> {
        all += piece;
        return all.size() > kMiB ? fail(ErrorCode::LimitOutput, {}) : Result<>();
    };
    for (qsizetype at = 0; at < bytes.size(); at += pieceBytes) {
        if (!inflater.add(bytes.mid(at, pieceBytes), keep))
            return std::nullopt;
    }
    return inflater.finish() ? std::optional(all) : std::nullopt;
}

void fuzzInflater(const QByteArray& bytes)
{
    insist(inflatedInPieces(bytes, 3) == inflatedInPieces(bytes, bytes.size()));
}

QByteArrayList inflaterSeeds()
{
    const QByteArray wrapped = qCompress(QByteArray("bolt,1\n").repeated(9)).sliced(4);
    return {wrapped + wrapped, wrapped.sliced(2).chopped(4)};
}

} // namespace

std::vector<FuzzTarget> webTargets()
{
    return {{"masker", fuzzMasker, maskerSeeds},
            {"request", fuzzWebRequest, webRequestSeeds},
            {"inflate", fuzzInflater, inflaterSeeds}};
}

} // namespace countersign::test
