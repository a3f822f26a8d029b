#include "policy/Section.h"

#include "base/Ids.h"
#include "base/Limits.h"
#include "base/Text.h"
#include "base/Units.h"
#include "policy/Toml.h"

#include <QLocale>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace countersign {

namespace {

/// toml++ writes either six digits, which changes 12345.67, or seventeen, which changes 0.1.
QString decimalText(double number)
{
    const QString text = QString::number(number, 'f', QLocale::FloatingPointShortest);
    return text.contains('.') || !std::isfinite(number) ? text : text + ".0";
}

} // namespace

struct Section::Document {
    toml::table root;
    std::vector<Problem> problems;
    bool isReadable = true;
};

struct Section::Node {
    const toml::table* table = nullptr; ///< Null for a section that the file leaves out.
    qint64 line = 1;

    const toml::node* find(const QString& key) const
    {
        return table ? table->get(key.toStdString()) : nullptr;
    }
};

Section::Section(std::shared_ptr<Document> document, std::shared_ptr<const Node> node, QString path)
    : m_document(std::move(document))
    , m_node(std::move(node))
    , m_path(std::move(path))
{
}

Section Section::parse(const QString& text)
{
    auto document = std::make_shared<Document>();
    if (auto root = parseToml(text)) {
        document->root = std::move(*root);
    } else {
        document->problems.push_back(root.error());
        document->isReadable = false;
    }
    auto node = std::make_shared<Node>(&document->root, 1);
    return {std::move(document), std::move(node), {}};
}

void Section::allowOnly(const QStringList& known) const
{
    for (const QString& key : keys()) {
        if (!known.contains(key))
            complain(key, Tr::tr("is not a known key. The nearest is \"%1\".").arg(nearest(key, known)));
    }
}

void Section::require(const QString& key) const
{
    const toml::node* node = m_node->find(key);
    const bool blank = node && node->is_string() && text(key).trimmed().isEmpty();
    if (!node || blank)
        complain(key, Tr::tr("is required."));
}

void Section::complain(const QString& key, const QString& problem) const
{
    constexpr size_t kMostKept = 200;
    const Problem found{lineOf(key), pathOf(key), problem};
    if (m_document->isReadable && m_document->problems.size() < kMostKept
        && std::ranges::count(m_document->problems, found) == 0)
        m_document->problems.push_back(found);
}

bool Section::has(const QString& key) const
{
    return m_node->find(key) != nullptr;
}

qint64 Section::lineOf(const QString& key) const
{
    const toml::node* node = m_node->find(key);
    return node ? node->source().begin.line : m_node->line;
}

QStringList Section::keys() const
{
    QStringList all;
    if (m_node->table) {
        for (const auto& [key, value] : *m_node->table)
            all.append(QString::fromStdString(std::string(key.str())));
    }
    std::ranges::sort(all, {}, [this](const QString& key) { return std::pair(lineOf(key), key); });
    return all;
}

QString Section::text(const QString& key) const
{
    const toml::node* node = m_node->find(key);
    if (node && !node->is_string())
        complain(key, Tr::tr("must be text in quotes."));
    return node ? QString::fromStdString(node->value_or(std::string())) : QString();
}

QString Section::name(const QString& key) const
{
    QString value = text(key);
    if (const auto valid = checkName(value, Tr::tr("anything here")); !valid && !value.isEmpty())
        complain(key, Tr::tr("is wrong: %1").arg(valid.error().message));
    return value;
}

QStringList Section::values(const QString& key) const
{
    const toml::node* node = m_node->find(key);
    QStringList written;
    const auto add = [&](const toml::node& item) {
        std::ostringstream text;
        if (item.is_string())
            text << item.value_or(std::string());
        else if (item.is_floating_point())
            text << decimalText(item.value_or(0.0)).toStdString();
        else if (item.is_value())
            text << toml::toml_formatter(item, toml::format_flags::none);
        else
            complain(key, Tr::tr("must be a list of texts, numbers or dates."));
        written << QString::fromStdString(text.str());
    };
    if (const toml::array* array = node ? node->as_array() : nullptr)
        std::ranges::for_each(*array, add);
    else if (node)
        add(*node);
    return written;
}

QMap<QString, QString> Section::valuesByKey(const QString& key) const
{
    const Section table = section(key);
    QMap<QString, QString> found;
    for (const QString& name : table.keys()) {
        if (table.hasSection(name)) {
            const QMap<QString, QString> inner = table.valuesByKey(name);
            for (auto each = inner.begin(); each != inner.end(); ++each)
                found[name + '.' + each.key()] = *each;
        } else if (table.m_node->find(name)->is_value()) {
            found[name] = table.values(name).front();
        } else {
            table.complain(name, Tr::tr("must be one value, and not a list."));
        }
    }
    return found;
}

bool Section::hasSection(const QString& key) const
{
    const toml::node* node = m_node->find(key);
    return node && node->is_table();
}

QStringList Section::texts(const QString& key) const
{
    const toml::node* node = m_node->find(key);
    if (!node)
        return {};
    if (node->is_string())
        return {text(key)};
    const toml::array* array = node->as_array();
    if (!array || !(array->empty() || array->is_homogeneous(toml::node_type::string))) {
        complain(key, Tr::tr(R"(must be a list of texts, like ["a", "b"].)"));
        return {};
    }
    QStringList values;
    for (const toml::node& item : *array)
        values.append(QString::fromStdString(item.value_or(std::string())));
    return values;
}

QStringList Section::textsAmong(const QString& key, const QStringList& allowed) const
{
    QStringList values = texts(key);
    for (const QString& value : values)
        checkAmong(key, value, allowed);
    return values;
}

bool Section::flag(const QString& key) const
{
    const toml::node* node = m_node->find(key);
    if (node && !node->is_boolean())
        complain(key, Tr::tr("must be true or false, without quotes."));
    return node && node->value_or(false);
}

qint64 Section::integer(const QString& key, qint64 fallback, qint64 least, qint64 most) const
{
    const toml::node* node = m_node->find(key);
    if (!node)
        return fallback;
    const qint64 value = node->value_or(std::int64_t{});
    if (node->is_integer() && value >= least && value <= most)
        return value;
    complain(key, Tr::tr("must be a whole number from %1 to %2.").arg(least).arg(most));
    return fallback;
}

qint64 Section::size(const QString& key, qint64 fallback, qint64 least, qint64 most) const
{
    const toml::node* node = m_node->find(key);
    if (!node)
        return fallback;
    const auto value = parseSize(QString::fromStdString(node->value_or(std::string())));
    if (value && *value >= least && *value <= most)
        return *value;
    complain(key, Tr::tr(R"(must be a size like "200MiB" or "1GB", from %1 to %2.)")
                      .arg(describeSize(least), describeSize(most)));
    return fallback;
}

Duration Section::duration(const QString& key, Duration fallback, Duration least) const
{
    const toml::node* node = m_node->find(key);
    if (!node)
        return fallback;
    const auto value = parseDuration(QString::fromStdString(node->value_or(std::string())));
    if (value && *value >= least)
        return *value;
    complain(key, Tr::tr(R"(must be a duration like "90s", "15m", "8h" or "30d", of at least %1.)")
                      .arg(describeDuration(least)));
    return fallback;
}

Section Section::section(const QString& key) const
{
    const toml::node* node = m_node->find(key);
    if (node && !node->is_table())
        complain(key, Tr::tr("must be a section."));
    return {m_document, std::make_shared<Node>(node ? node->as_table() : nullptr, lineOf(key)), pathOf(key)};
}

std::vector<Section> Section::sections(const QString& key) const
{
    const toml::node* node = m_node->find(key);
    const toml::array* array = node ? node->as_array() : nullptr;
    std::vector<Section> all;
    if (array && (array->empty() || array->is_array_of_tables())) {
        for (const toml::node& item : *array)
            all.push_back(
                {m_document, std::make_shared<Node>(item.as_table(), item.source().begin.line), pathOf(key)});
    } else if (node) {
        complain(key, Tr::tr("must be a list of tables, like [{ … }, { … }]."));
    }
    return all;
}

std::vector<Problem> Section::problems() const
{
    std::vector<Problem> sorted = m_document->problems;
    std::ranges::stable_sort(sorted, {}, &Problem::line);
    return sorted;
}

void Section::checkAmong(const QString& key, const QString& value, const QStringList& allowed) const
{
    constexpr qsizetype kMaxListed = 8;
    if (allowed.contains(value))
        return;
    QString help = Tr::tr("There is nothing that it could name.");
    if (allowed.size() > kMaxListed)
        help = Tr::tr("The nearest is \"%1\".").arg(nearest(value, allowed));
    else if (!allowed.isEmpty())
        help = Tr::tr("Choose from: %1.").arg(allowed.join(", "));
    complain(key, Tr::tr("cannot be \"%1\". %2").arg(value, help));
}

QString Section::pathOf(const QString& key) const
{
    return m_path.isEmpty() ? key : m_path + '.' + key;
}

} // namespace countersign
