#include "policy/PolicyText.h"

#include "policy/Gaps.h"

#include <QHash>

#include <algorithm>
#include <ranges>

namespace countersign {

namespace {

/// Tables down to `[effects.NAME]` get a header, and deeper ones are written inline.
constexpr qsizetype kDeepestHeader = 2;

bool beginsWith(const QStringList& path, const QStringList& start)
{
    return path.mid(0, start.size()) == start;
}

QJsonValue valueAt(QJsonValue value, const QStringList& path)
{
    for (const QString& key : path)
        value = value.toObject().value(key);
    return value;
}

QJsonObject withValueAt(QJsonObject table, const QStringList& path, const QJsonValue& value)
{
    table.insert(path.first(), path.size() == 1
                                   ? value
                                   : withValueAt(table.value(path.first()).toObject(), path.mid(1), value));
    return table;
}

/// A table that only its keys implied goes with the last of them.
QJsonObject withoutEmptyTables(const QJsonObject& table)
{
    QJsonObject kept;
    for (auto entry = table.begin(); entry != table.end(); ++entry) {
        if (!entry->isObject())
            kept[entry.key()] = *entry;
        else if (const QJsonObject inner = withoutEmptyTables(entry->toObject()); !inner.isEmpty())
            kept[entry.key()] = inner;
    }
    return kept;
}

QString entryLine(const QStringList& key, const QJsonValue& value)
{
    return tomlKey(key) + " = " + tomlValue(value) + '\n';
}

/// Those of a value that the one in its place has no room for.
QString commentsLost(const QString& old, const QString& written)
{
    QStringList lost = tomlCommentsIn(old).split('\n', Qt::SkipEmptyParts);
    for (const QString& kept : tomlCommentsIn(written).split('\n'))
        lost.removeOne(kept);
    return lost.isEmpty() ? QString() : lost.join('\n') + '\n';
}

} // namespace

std::optional<PolicyText> PolicyText::of(const QString& text)
{
    const QJsonValue root = tomlToJson(text);
    if (!root.isObject())
        return std::nullopt;
    PolicyText parsed;
    parsed.m_text = text.isEmpty() || text.endsWith('\n') ? text : text + '\n';
    parsed.m_root = root.toObject();
    parsed.m_pieces = tomlPiecesOf(parsed.m_text);
    return parsed;
}

QJsonValue PolicyText::value(const QStringList& path) const
{
    return valueAt(m_root, path);
}

QStringList PolicyText::keysOf(const QStringList& path) const
{
    QStringList keys = value(path).toObject().keys();
    QHash<QString, qsizetype> starts;
    for (const TomlPiece& piece : m_pieces | std::views::reverse) {
        if (piece.path.size() > path.size() && beginsWith(piece.path, path))
            starts[piece.path[path.size()]] = piece.start;
    }
    std::ranges::stable_sort(keys, {}, [&](const QString& key) { return starts.value(key, -1); });
    return keys;
}

qint64 PolicyText::lineOf(QStringList path) const
{
    for (; !path.isEmpty(); path.removeLast()) {
        const auto piece = std::ranges::find_if(
            m_pieces, [&](const TomlPiece& each) { return beginsWith(each.path, path); });
        if (piece != m_pieces.end())
            return QStringView(m_text).left(piece->start).count('\n') + 1;
    }
    return 0;
}

Result<PolicyText> PolicyText::with(const QStringList& path, const QJsonValue& wanted) const
{
    if (value(path) == wanted)
        return *this;
    const QJsonObject expected = withValueAt(m_root, path, wanted);
    const QStringList parent = path.mid(0, path.size() - 1);
    if (parent.size() > kDeepestHeader) {
        const QJsonObject siblings = valueAt(expected, parent).toObject();
        if (siblings.isEmpty() || value(parent).isUndefined())
            return with(parent, siblings.isEmpty() ? QJsonValue(QJsonValue::Undefined) : siblings);
    }

    const auto holder = std::ranges::find_if(
        m_pieces, [&](const TomlPiece& piece) { return !piece.isHeader && beginsWith(path, piece.path); });
    std::optional<PolicyText> edited;
    if (holder != m_pieces.end() && !valueAt(expected, holder->path).isUndefined()) {
        const qsizetype length = holder->valueEnd - holder->valueStart;
        const QString old = m_text.mid(holder->valueStart, length);
        const QString written = tomlValue(valueAt(expected, holder->path), old);
        edited = of(QString(m_text)
                        .replace(holder->valueStart, length, written)
                        .insert(holder->start, commentsLost(old, written)));
    } else {
        const bool removesSection
            = wanted.isUndefined() && path.size() <= kDeepestHeader && value(path).isObject();
        edited = of(without(path, !removesSection));
        if (edited && !wanted.isUndefined())
            edited = of(edited->adding(path, wanted));
    }
    if (!edited || withoutEmptyTables(edited->m_root) != withoutEmptyTables(expected))
        return fail(
            ErrorCode::PolicyInvalid,
            Tr::tr("The form cannot change %1 as it is written. Change it in the text.").arg(path.join('.')));
    return *edited;
}

/// A section that is removed takes with it the comments in it, and those just above it.
QString PolicyText::without(const QStringList& path, bool keepsComments) const
{
    QString text = m_text;
    for (qsizetype index = std::ssize(m_pieces) - 1; index >= 0; --index) {
        const TomlPiece& piece = m_pieces[index];
        if (!beginsWith(piece.path, path))
            continue;
        const qsizetype start = keepsComments || index == 0 ? piece.start : m_pieces[index - 1].end;
        text.replace(start, piece.end - start,
                     keepsComments ? tomlCommentsIn(m_text.mid(start, piece.end - start)) : QString());
    }
    return text;
}

QString PolicyText::adding(const QStringList& path, const QJsonValue& wanted) const
{
    const bool isSection = wanted.isObject() && path.size() <= kDeepestHeader;
    const QStringList table = isSection ? path : path.mid(0, path.size() - 1);
    const auto lastWhere = [this](const auto& suits) -> const TomlPiece* {
        const auto last = std::find_if(m_pieces.rbegin(), m_pieces.rend(), suits);
        return last == m_pieces.rend() ? nullptr : &*last;
    };
    const TomlPiece* sibling = lastWhere([&](const TomlPiece& piece) {
        return beginsWith(table, piece.table) && beginsWith(piece.path, table);
    });
    if (sibling || table.isEmpty())
        return QString(m_text).insert(sibling ? sibling->end : 0,
                                      entryLine(path.mid(sibling ? sibling->table.size() : 0), wanted));

    QString section = "\n[" + tomlKey(table) + "]\n";
    const QJsonObject entries = isSection ? wanted.toObject() : QJsonObject{{path.last(), wanted}};
    for (const QString& key : tomlKeyOrder(entries))
        section += entryLine({key}, entries[key]);
    const auto rank
        = [order = allNames<Question>()](const QStringList& of) { return order.indexOf(of.value(0)); };
    const TomlPiece* earlier
        = lastWhere([&](const TomlPiece& piece) { return rank(piece.table) <= rank(table); });
    return QString(m_text).insert(earlier ? earlier->end : m_text.size(), section);
}

} // namespace countersign
