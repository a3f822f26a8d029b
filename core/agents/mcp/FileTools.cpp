#include "agents/FileContent.h"
#include "agents/mcp/Abridge.h"
#include "agents/mcp/Tool.h"
#include "base/Limits.h"

namespace countersign::mcp {

namespace {

constexpr qint64 kUsualReadBytes = 20'000;
constexpr qsizetype kMaxListedEntries = 1000;

/// A piece that is text but for a character that its end cuts through loses that character, for the next.
QByteArray endedOnCharacter(const QByteArray& piece)
{
    for (qsizetype cut = 0; cut < std::min<qsizetype>(4, piece.size()); ++cut) {
        if (plainTextOf(piece.chopped(cut)))
            return piece.chopped(cut);
    }
    return piece;
}

ToolResult pieceOfFile(const QString& path, qint64 size, qint64 offset, const QByteArray& bytes)
{
    const QByteArray piece = offset + bytes.size() < size ? endedOnCharacter(bytes) : bytes;
    QJsonObject facts{{"path", path}, {"size", size}};
    if (offset + piece.size() < size)
        facts["next_offset"] = offset + piece.size();
    if (const auto text = plainTextOf(piece))
        facts["text"] = *text;
    else
        facts["base64"] = QString::fromLatin1(piece.toBase64());
    return ToolResult::of(facts);
}

} // namespace

Result<ToolResult> writeFile(const ToolCall& call)
{
    const QString path = TRY(call.arguments.text("path"));
    const QByteArray content = TRY(call.arguments.content("text", "base64"));
    TRY(TRY(call.task()).write(path, content));
    return ToolResult::of({{"path", path}, {"size", content.size()}});
}

Result<ToolResult> readFile(const ToolCall& call)
{
    const QString path = TRY(call.arguments.text("path"));
    const qint64 offset = TRY(call.arguments.number("offset", 0, kMaxFileBytes, 0));
    const qint64 length = TRY(call.arguments.number("length", 1, kMiB / 2, kUsualReadBytes));
    const Frame read = TRY(TRY(call.task()).read(path, offset, length));
    // Escapes can make a piece far longer. It is made smaller here, as abridging it would lose bytes.
    for (qsizetype bytes = read.body.size();; bytes /= 2) {
        ToolResult result = pieceOfFile(path, read.number("size"), offset, read.body.first(bytes));
        if (call.arguments.has("length") || bytes == 0 || isShortEnough(result))
            return result;
    }
}

Result<ToolResult> listFiles(const ToolCall& call)
{
    const QString path = TRY(call.arguments.text("path", ""));
    FolderListing listing = TRY(TRY(call.task()).list(path.isEmpty() ? "." : path));
    listing.entries.resize(std::min<size_t>(listing.entries.size(), kMaxListedEntries));
    return ToolResult::of(encodeObject(listing));
}

Result<ToolResult> removeFile(const ToolCall& call)
{
    const QString path = TRY(call.arguments.text("path"));
    TRY(TRY(call.task()).remove(path));
    return ToolResult::of({{"removed", path}});
}

} // namespace countersign::mcp
