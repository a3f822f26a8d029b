#pragma once

#include <QJsonObject>
#include <QJsonValue>
#include <QStringList>

#include <vector>

namespace countersign {

/// Where things stand in a text that toml++ has accepted, and how values are written. toml++ itself keeps no
/// comments, so it cannot write a policy back.

/// A `[header]`, or a `key = value`.
struct TomlPiece {
    QStringList path;
    QStringList table; ///< The path of its header, which for a header is its own.
    bool isHeader = false;
    qsizetype start = 0; ///< Of its first line.
    qsizetype valueStart = 0;
    qsizetype valueEnd = 0;
    qsizetype end = 0; ///< After the break of its last line.
};

std::vector<TomlPiece> tomlPiecesOf(const QString& text);
/// Each comment on a line of its own.
QString tomlCommentsIn(const QString& text);

QString tomlKey(const QStringList& path);
/// `earlier` is the text that this replaces. An array keeps its comments, and its items keep their spelling.
QString tomlValue(const QJsonValue& value, const QString& earlier = {});
/// The keys of a table, in the order in which people write them.
QStringList tomlKeyOrder(const QJsonObject& table);

/// Undefined if it is not TOML. A date reads as null, since no policy has one.
QJsonValue tomlToJson(const QString& text);

} // namespace countersign
