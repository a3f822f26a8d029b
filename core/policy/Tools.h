#pragma once

#include "base/Codec.h"
#include "policy/Section.h"

namespace countersign {

/// Whether MCP allows it as a tool's name, and a file could be named for it.
bool isToolName(const QString& name);

/// `tickets__create`, by which agents know a connector's tool.
inline QString offeredToolName(const QString& connector, const QString& tool)
{
    return connector + "__" + tool;
}

/// Which of another server's tools a policy lets through. The server's own hints count for nothing.
struct ToolTerms {
    QStringList reads; ///< These pass at once.
    QStringList writes; ///< Each call of these waits for approval.

    static ToolTerms read(const Section& section);
    QStringList all() const { return reads + writes; }
};

/// What a server says of one of its tools. All of it is untrusted, and the executor parses none of it.
struct ToolDefinition {
    static constexpr qsizetype kMaxChars = 100'000;

    QString name; ///< Empty for a tool that the server no longer has.
    QString title;
    QString description;
    QString inputSchema; ///< As JSON.
    QString rest; ///< Its output schema and hints, as JSON.

    Digest digest() const;
    bool operator==(const ToolDefinition&) const = default;
};
DESCRIBE(ToolDefinition, name, title, description, inputSchema, rest)

/// One call's way: the address that a reviewer signs.
struct ToolRoute {
    QString server;
    QString tool;
    Digest definition;

    /// With no tool, if it is not such an address.
    static ToolRoute of(const QString& destination);
    /// Such as `https://tickets.example/mcp#tool=create&definition=3fa1…`.
    QString destination() const;
};

} // namespace countersign
