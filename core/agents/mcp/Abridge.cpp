#include "agents/mcp/Abridge.h"

#include "base/Json.h"

namespace countersign::mcp {

namespace {

constexpr qsizetype kMaxResultChars = 49'000; // The rest is for the message around it.
constexpr qsizetype kLeastTextChars = 1500;

struct Allowance {
    qsizetype chars = 0; ///< Of each text.
    qsizetype items = 0; ///< Of each list among the facts. Lists within their items stay whole.
};

/// Its start and its end, which is where an error usually is.
QString endsOf(const QString& text, qsizetype chars)
{
    if (text.size() <= chars)
        return text;
    const auto whole = [&](qsizetype at) { return at + (text[at].isLowSurrogate() ? 1 : 0); };
    const qsizetype from = whole(chars / 2);
    const qsizetype to = whole(text.size() - chars / 2);
    return text.first(from) + QString("\n[%L1 characters are left out here. Ask for less.]\n").arg(to - from)
           + text.sliced(to);
}

QJsonValue withShortTexts(const QJsonValue& value, qsizetype chars)
{
    if (value.isString())
        return endsOf(value.toString(), chars);
    if (value.isArray()) {
        QJsonArray items;
        for (const QJsonValue item : value.toArray())
            items.append(withShortTexts(item, chars));
        return items;
    }
    QJsonObject fields = value.toObject();
    for (const QString& name : fields.keys())
        fields[name] = withShortTexts(fields.value(name), chars);
    return value.isObject() ? QJsonValue(fields) : value;
}

QJsonObject factsWithin(QJsonObject facts, const Allowance& allowed)
{
    QJsonObject leftOut;
    for (const QString& name : facts.keys()) {
        QJsonArray items = facts.value(name).toArray();
        if (items.size() <= allowed.items)
            continue;
        leftOut[name] = items.size() - allowed.items;
        while (items.size() > allowed.items)
            items.removeLast();
        facts[name] = items;
    }
    if (!leftOut.isEmpty())
        facts["left_out"] = leftOut;
    return withShortTexts(facts, allowed.chars).toObject();
}

ToolResult within(const ToolResult& whole, const QString& factsAsText, const Allowance& allowed)
{
    ToolResult result{.facts = factsWithin(whole.facts, allowed), .isError = whole.isError};
    for (const QJsonObject& block : objectsOf(whole.content)) {
        const QString text = block["text"].toString();
        if (block["type"] != "text")
            result.content.append(block);
        else if (text == factsAsText) // It must stay JSON.
            result.addText(QString::fromUtf8(compactJson(result.facts)));
        else
            result.addText(endsOf(text, allowed.chars));
    }
    return result;
}

} // namespace

bool isShortEnough(const ToolResult& result)
{
    ToolResult words{.facts = result.facts};
    for (const QJsonObject& block : objectsOf(result.content)) {
        if (block["type"] != "image")
            words.content.append(block);
    }
    return QString::fromUtf8(compactJson(words.toJson())).size() < kMaxResultChars;
}

std::optional<ToolResult> abridged(const ToolResult& result)
{
    if (isShortEnough(result))
        return result;
    const QString factsAsText = QString::fromUtf8(compactJson(result.facts));
    for (qsizetype level = kMaxResultChars / 2; level > 0; level = level * 9 / 10) {
        ToolResult shorter = within(result, factsAsText, {std::max(level, kLeastTextChars), level});
        if (isShortEnough(shorter))
            return shorter;
    }
    return std::nullopt;
}

} // namespace countersign::mcp
