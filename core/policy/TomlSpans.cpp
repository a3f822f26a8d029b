#include "policy/TomlSpans.h"

#include "policy/Toml.h"

#include <QHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

namespace countersign {

namespace {

QJsonValue jsonOfNode(const toml::node& node)
{
    if (const toml::table* table = node.as_table()) {
        QJsonObject object;
        for (const auto& [key, value] : *table)
            object[QString::fromStdString(std::string(key.str()))] = jsonOfNode(value);
        return object;
    }
    if (const toml::array* array = node.as_array()) {
        QJsonArray items;
        for (const toml::node& item : *array)
            items.append(jsonOfNode(item));
        return items;
    }
    if (node.is_string())
        return QString::fromStdString(node.value_or(std::string()));
    if (node.is_boolean())
        return node.value_or(false);
    if (node.is_integer())
        return qint64{node.value_or(std::int64_t{})};
    return node.is_floating_point() && std::isfinite(node.value_or(0.0)) ? node.value_or(0.0) : QJsonValue();
}

qsizetype endOfLine(const QString& text, qsizetype at)
{
    const qsizetype end = text.indexOf('\n', at);
    return end < 0 ? text.size() : end;
}

qsizetype endOfString(const QString& text, qsizetype at)
{
    const QChar quote = text[at];
    const QString closing(text.mid(at, 3) == QString(3, quote) ? 3 : 1, quote);
    for (at += closing.size(); at < text.size() && text.mid(at, closing.size()) != closing;)
        at += quote == '"' && text[at] == '\\' ? 2 : 1;
    at += closing.size();
    while (closing.size() > 1 && at < text.size() && text[at] == quote) // The content may end in quotes.
        ++at;
    return std::min(at, text.size());
}

/// The end of what begins here, before any of `stops` that is outside strings and brackets.
qsizetype endBefore(const QString& text, qsizetype at, QStringView stops)
{
    qsizetype end = at;
    for (int depth = 0; at < text.size() && (depth > 0 || !stops.contains(text[at]));) {
        const QChar c = text[at];
        depth += c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0;
        at = c == '"' || c == '\'' ? endOfString(text, at) : c == '#' ? endOfLine(text, at) : at + 1;
        end = c.isSpace() ? end : at;
    }
    return end;
}

QStringList pathOfKey(const QString& key)
{
    QStringList path;
    for (QJsonValue value = tomlToJson(key + " = 0"); value.isObject();
         value = value.toObject().value(path.last()))
        path.append(value.toObject().keys().value(0));
    return path;
}

QString tomlString(const QString& text)
{
    static const QRegularExpression needsEscapes(R"(['\x00-\x1F\x7F])");
    if (text.contains('\\') && !text.contains(needsEscapes))
        return '\'' + text + '\'';
    // A JSON string is a TOML string, but for DEL.
    return QString::fromUtf8(QJsonDocument(QJsonArray{text}).toJson(QJsonDocument::Compact))
        .chopped(1)
        .mid(1)
        .replace(QChar(0x7F), "\\u007F");
}

struct ArrayItem {
    QStringList above;
    QString text;
    QString beside;
    QJsonValue value;
};

/// The last has no text, and holds the comments that follow all the items.
std::vector<ArrayItem> itemsOfArray(const QString& text)
{
    std::vector<ArrayItem> items(1);
    bool isOnItemsLine = false;
    for (qsizetype at = 1; text.startsWith('[') && at < text.size() - 1;) {
        const qsizetype start = at++;
        if (text[start] == '#') {
            at = endOfLine(text, start);
            (isOnItemsLine ? items.end()[-2].beside : items.back().above.emplace_back())
                = text.mid(start, at - start);
        } else if (text[start] == '\n') {
            isOnItemsLine = false;
        } else if (!text[start].isSpace() && text[start] != ',') {
            at = endBefore(text, start, u",]#\n");
            items.back().text = text.mid(start, at - start);
            items.back().value = tomlToJson("item = " + items.back().text).toObject().value("item");
            items.emplace_back();
            isOnItemsLine = true;
        }
    }
    return items;
}

QString tomlArray(const QJsonArray& values, const QString& earlier)
{
    constexpr qsizetype kLongestOnOneLine = 80;
    std::vector<ArrayItem> old = itemsOfArray(earlier);
    std::vector<ArrayItem> items(values.size());
    for (qsizetype at = 0; at < values.size(); ++at) {
        if (const auto same = std::ranges::find(old, values[at], &ArrayItem::value);
            same != old.end() && !same->text.isEmpty())
            items[at] = std::exchange(*same, {});
    }
    QStringList texts;
    for (qsizetype at = 0; at < values.size(); ++at) {
        if (items[at].text.isEmpty()) {
            if (at + 1 < std::ssize(old)) // It was edited where it stands.
                items[at] = std::exchange(old[at], {});
            items[at].text = tomlValue(values[at], items[at].text);
        }
        texts.append(items[at].text);
    }
    const bool isLong
        = values.size() > 1 && (values.first().isObject() || texts.join(", ").size() > kLongestOnOneLine);
    if (!isLong && !earlier.contains('\n'))
        return '[' + texts.join(", ") + ']';
    QStringList lines;
    items.insert(items.end(), old.begin(), old.end());
    for (qsizetype at = 0; const ArrayItem& item : items)
        lines << item.above
              << (at++ < values.size() ? item.text + ", " + item.beside : item.beside).trimmed();
    lines.removeAll(QString());
    return lines.isEmpty() ? "[]" : "[\n  " + lines.join("\n  ") + "\n]";
}

QString tomlInlineTable(const QJsonObject& table, const QString& earlier)
{
    // An array inside it may have comments.
    QHash<QString, QString> texts;
    for (qsizetype at = 1; earlier.startsWith('{') && earlier.indexOf('=', at) > 0;) {
        const qsizetype equals = earlier.indexOf('=', endBefore(earlier, at, u"="));
        const qsizetype end = endBefore(earlier, equals + 1, u",}");
        texts[tomlKey(pathOfKey(earlier.mid(at, equals - at)))]
            = earlier.mid(equals + 1, end - equals - 1).trimmed();
        at = earlier.indexOf(',', end) < 0 ? earlier.size() : earlier.indexOf(',', end) + 1;
    }
    QStringList parts;
    for (const QString& key : tomlKeyOrder(table))
        parts.append(tomlKey({key}) + " = " + tomlValue(table[key], texts.value(tomlKey({key}))));
    return parts.isEmpty() ? "{}" : "{ " + parts.join(", ") + " }";
}

} // namespace

std::vector<TomlPiece> tomlPiecesOf(const QString& text)
{
    std::vector<TomlPiece> pieces;
    QStringList table;
    for (qsizetype start = 0, end = 0; start < text.size(); start = end) {
        const QStringView line = QStringView(text).sliced(start, endOfLine(text, start) - start).trimmed();
        end = std::min(endOfLine(text, start) + 1, text.size());
        if (line.startsWith('[')) {
            const qsizetype key = text.indexOf('[', start) + (line.startsWith(u"[[") ? 2 : 1);
            table = pathOfKey(text.mid(key, endBefore(text, key, u"]") - key));
            pieces.push_back({table, table, true, start, start, start, end});
        } else if (!line.isEmpty() && !line.startsWith('#')) {
            const qsizetype equals = text.indexOf('=', endBefore(text, start, u"="));
            qsizetype value = equals + 1;
            while (text[value].isSpace())
                ++value;
            const qsizetype valueEnd = endBefore(text, value, u"#\n");
            end = std::min(endOfLine(text, valueEnd) + 1, text.size());
            pieces.push_back({table + pathOfKey(text.mid(start, equals - start)), table, false, start, value,
                              valueEnd, end});
        }
    }
    return pieces;
}

QString tomlCommentsIn(const QString& text)
{
    QString comments;
    for (qsizetype at = 0; at < text.size();) {
        const qsizetype start = at;
        at = text[at] == '"' || text[at] == '\'' ? endOfString(text, at)
             : text[at] == '#'                   ? endOfLine(text, at)
                                                 : at + 1;
        if (text[start] == '#')
            comments += text.mid(start, at - start) + '\n';
    }
    return comments;
}

QString tomlKey(const QStringList& path)
{
    static const QRegularExpression bare(R"(\A[A-Za-z0-9_-]+\z)");
    QStringList parts;
    for (const QString& part : path)
        parts.append(bare.match(part).hasMatch() ? part : tomlString(part));
    return parts.join('.');
}

QString tomlValue(const QJsonValue& value, const QString& earlier)
{
    if (value.isArray())
        return tomlArray(value.toArray(), earlier);
    if (value.isObject())
        return tomlInlineTable(value.toObject(), earlier);
    return value.isString() ? tomlString(value.toString()) : value.toVariant().toString();
}

QStringList tomlKeyOrder(const QJsonObject& table)
{
    static const QStringList usual{"name",    "file",   "artifacts", "to",     "secret",   "header",
                                   "field",   "report", "table",     "type",   "required", "one_of",
                                   "pattern", "ours",   "theirs",    "status", "old",      "new"};
    QStringList keys = table.keys();
    std::ranges::stable_sort(
        keys, {}, [](const QString& key) { return usual.contains(key) ? usual.indexOf(key) : usual.size(); });
    return keys;
}

QJsonValue tomlToJson(const QString& text)
{
    const auto root = parseToml(text);
    return root ? jsonOfNode(*root) : QJsonValue::Undefined;
}

} // namespace countersign
