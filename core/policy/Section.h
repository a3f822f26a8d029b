#pragma once

#include "base/Enum.h"
#include "base/Time.h"
#include "policy/Problem.h"

#include <QMap>

#include <map>
#include <memory>
#include <vector>

namespace countersign {

/// One table of a policy file, read key by key. A bad value is noted with its line and reading goes on
/// with the default, so that the administrator sees every problem at once.
class Section {
public:
    struct Node;
    struct Document;

    /// Text that is not TOML reads as empty, with that one problem.
    static Section parse(const QString& text);

    /// Reports every key that is not among `known`, with the nearest one that is.
    void allowOnly(const QStringList& known) const;
    void require(const QString& key) const;
    void complain(const QString& key, const QString& problem) const;

    bool has(const QString& key) const;
    qint64 lineOf(const QString& key) const;

    /// The keys in the order written.
    QStringList keys() const;

    QString text(const QString& key) const;
    QString name(const QString& key) const;
    QStringList texts(const QString& key) const; ///< A lone string counts as a list of one.
    QStringList values(const QString& key) const; ///< The same, but numbers and dates count too.
    /// A table's values, as `values` writes them. The keys of a table within it are joined to its own by a
    /// dot.
    QMap<QString, QString> valuesByKey(const QString& key) const;
    bool hasSection(const QString& key) const;
    QStringList textsAmong(const QString& key, const QStringList& allowed) const;
    bool flag(const QString& key) const;
    qint64 integer(const QString& key, qint64 fallback, qint64 least, qint64 most) const;
    qint64 size(const QString& key, qint64 fallback, qint64 least, qint64 most) const;
    Duration duration(const QString& key, Duration fallback, Duration least = 1s) const;
    Section section(const QString& key) const;
    std::vector<Section> sections(const QString& key) const;

    template <NamedEnum E>
    E choice(const QString& key, E fallback) const
    {
        const QString value = text(key);
        if (has(key))
            checkAmong(key, value, allNames<E>());
        return fromName<E>(value).value_or(fallback);
    }

    /// Those of the whole document, by line.
    std::vector<Problem> problems() const;

private:
    Section(std::shared_ptr<Document> document, std::shared_ptr<const Node> node, QString path);
    void checkAmong(const QString& key, const QString& value, const QStringList& allowed) const;
    QString pathOf(const QString& key) const;

    std::shared_ptr<Document> m_document;
    std::shared_ptr<const Node> m_node;
    QString m_path;
};

} // namespace countersign
