#include "inspect/leaks/GroupedInput.h"

#include "inspect/ByteSet.h"
#include "inspect/Utf8.h"
#include "inspect/leaks/ShownNumber.h"
#include "inspect/leaks/Words.h"
#include "inspect/sources/SourceTables.h"
#include "inspect/table/Narrow.h"
#include "inspect/workbook/WorkbookRows.h"

#include <QRegularExpression>

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <cmath>
#include <numeric>

namespace countersign {
namespace {

constexpr quint32 kNoGroupLabel = std::numeric_limits<quint32>::max();

quint64 keyAsWritten(std::string_view label)
{
    return std::hash<std::string_view>()(label);
}

/// So that 007 is found as 7.0, and a date with the midnight that a spreadsheet gave it.
quint64 keyInAnyForm(std::string_view label)
{
    if (const auto number = ShownNumber::read(label))
        return std::hash<double>()(number->value);
    for (const std::string_view midnight : {" 00:00:00", "T00:00:00"})
        label.remove_suffix(label.ends_with(midnight) ? midnight.size() : 0);
    const Words words(label);
    if (words.size() == 0)
        return keyAsWritten(trimmed(label));
    quint64 key = words.firstKey(0);
    for (size_t word = 1; word < words.size(); ++word)
        key = words.extend(key, word);
    return key;
}

class GroupedColumnBuilder {
public:
    GroupedColumnBuilder(const QString& name, bool isConfidential)
        : m_column{
              .name = name, .nameKey = keyInAnyForm(name.toStdString()), .isConfidential = isConfidential}
    {
    }

    void add(std::string_view cell)
    {
        const auto number = ShownNumber::read(cell);
        if (number) {
            m_column.numbers.own().resize(m_column.labels.size(), std::nan(""));
            m_column.numbers.own().push_back(number->value);
            m_length = m_numbers++ == 0 ? cell.size() : m_length;
            m_areAlike = m_areAlike && cell.size() == m_length && kDigitBytes.hasAllOf(cell);
        } else if (!trimmed(cell).empty()) {
            ++m_texts;
        }
        m_column.labels.own().push_back(number && m_column.isConfidential ? kNoGroupLabel : enter(cell));
    }

    GroupedInput::Column take()
    {
        constexpr size_t kShortestIdentifier = 8;
        // A public column with the odd number in it is text. A confidential one's numbers are guarded anyway.
        const bool hasNumbers = m_numbers > (m_column.isConfidential ? 0 : m_texts);
        m_column.numbers.own().resize(hasNumbers ? m_column.labels.size() : 0, std::nan(""));
        m_column.holdsIdentifiers = m_areAlike && m_length >= kShortestIdentifier;
        return std::move(m_column);
    }

private:
    quint32 enter(std::string_view cell)
    {
        const auto next = static_cast<quint32>(m_column.labelsAsWritten.size());
        const auto [label, isNew] = m_column.labelsAsWritten.add(keyAsWritten(cell), next);
        if (isNew) {
            if (const auto [form, isOnly] = m_column.labelsInAnyForm.add(keyInAnyForm(cell), next); !isOnly)
                form = kNoGroupLabel;
        }
        return label;
    }

    GroupedInput::Column m_column;
    qint64 m_numbers = 0;
    qint64 m_texts = 0;
    size_t m_length = 0;
    bool m_areAlike = true;
};

} // namespace

Result<> GroupedInput::read(const InputGuard& guard, const std::vector<Source>& inputs)
{
    const Source& original
        = inputs.at(std::ranges::find(inputs, guard.original(), &Source::name) - inputs.begin());
    const Source table = TRY(tableOf(original, guard.spec()));

    // A policy that has changed since the task ran may list a column that this file never had.
    const Layout layout = TRY(detectLayout(table, guard.columns));
    std::vector<WantedColumn> kept = guard.columns;
    std::erase_if(kept, [&](const WantedColumn& column) { return layout.find(column).empty(); });
    QByteArray bytes;
    if (!kept.empty())
        TRY(narrowTable(table, kept, appendingTo(bytes)));

    std::vector<GroupedColumnBuilder> builders;
    builders.reserve(kept.size());
    for (const WantedColumn& column : kept)
        builders.emplace_back(column.name, guard.confidential.contains(column.name));
    const Source narrowed = Source::of(guard.input, bytes);
    RecordReader reader(narrowed, {Encoding::Utf8, ','});
    TRY(reader.next());
    size_t count = 0;
    TRY(forEachRecord(reader, [&](const Record& record) -> Result<> {
        for (size_t column = 0; column < builders.size(); ++column)
            builders[column].add(record[column]);
        ++count;
        return {};
    }));
    for (GroupedColumnBuilder& builder : builders)
        m_columns.push_back(builder.take());
    std::vector<quint32> rows(count);
    std::iota(rows.begin(), rows.end(), 0);
    groupOfRows(std::move(rows));
    return {};
}

std::vector<GroupLabel> GroupedInput::likeliestLabels() const
{
    constexpr size_t kMostLabels = 256;
    constexpr size_t kMostPackedItems = 16'000'000;
    const auto numeric = static_cast<size_t>(
        std::ranges::count_if(m_columns, [](const Column& column) { return !column.numbers.empty(); }));
    std::vector<GroupLabel> labels;
    size_t items = 0;
    for (size_t column = 0; column < m_columns.size(); ++column) {
        const size_t count = m_columns[column].labelsAsWritten.size();
        if (count < 2 || count > kMostLabels)
            continue;
        items += rowCount() * (1 + numeric);
        for (quint32 value = 0; value < count && items <= kMostPackedItems; ++value)
            labels.push_back({column, value});
    }
    return labels;
}

void GroupedInput::pack(Packer& packer)
{
    const auto packGroup = [&](RowGroup& group) {
        for (size_t column = 0; column < m_columns.size() && !packer.isReading(); ++column) {
            if (!m_columns[column].numbers.empty())
                valuesOf(group, column);
        }
        packer(group);
    };
    std::vector<GroupLabel> labels = likeliestLabels();
    packer(m_columns, labels);
    RowGroup& whole = packer.isReading() ? m_groups.emplace_back() : m_groups.front();
    packGroup(whole);
    for (const GroupLabel& label : labels) {
        if (packer.isReading())
            whole.m_parts[label] = &m_groups.emplace_back();
        packGroup(partOf(whole, label));
    }
}

std::optional<GroupLabel> GroupedInput::labelOf(size_t column, std::string_view text) const
{
    const Column& within = m_columns[column];
    const quint32* label = within.labelsAsWritten.find(keyAsWritten(text));
    if (!label)
        label = within.labelsInAnyForm.find(keyInAnyForm(text));
    if (!label || *label == kNoGroupLabel)
        return std::nullopt;
    return GroupLabel{column, *label};
}

GroupedInput::LabelsInText GroupedInput::labelsWithin(std::string_view text) const
{
    constexpr size_t kLongestText = 120;
    constexpr qsizetype kMostWordsInLabel = 6;
    static const QRegularExpression between(R"([^\p{L}\p{N}\p{M}]+)");
    if (text.size() > kLongestText)
        return {.hasMore = true};
    const QStringList words = toQString(text).split(between, Qt::SkipEmptyParts);

    LabelsInText found;
    const auto take = [&](const QString& run) {
        if (std::ranges::none_of(run, [](QChar c) { return c.isLetter(); }))
            return false;
        const quint64 key = keyInAnyForm(run.toStdString());
        const size_t before = found.labels.size();
        for (size_t column = 0; column < m_columns.size() && found.labels.size() == before; ++column) {
            const quint32* label = m_columns[column].labelsInAnyForm.find(key);
            if (m_columns[column].numbers.empty() && label && *label != kNoGroupLabel)
                found.labels.push_back({column, *label});
        }
        return found.labels.size() > before
               || std::ranges::any_of(m_columns, [&](const Column& column) { return column.nameKey == key; });
    };
    for (qsizetype first = 0; first < words.size();) {
        qsizetype length = std::min(kMostWordsInLabel, words.size() - first);
        while (length > 0 && !take(words.mid(first, length).join(' ')))
            --length;
        found.hasMore = found.hasMore || length == 0;
        first += std::max<qsizetype>(length, 1);
    }
    return found;
}

RowGroup& GroupedInput::groupOf(std::vector<GroupLabel> labels)
{
    std::ranges::sort(labels);
    RowGroup* group = &m_groups.front();
    for (const GroupLabel& label : labels)
        group = &partOf(*group, label);
    return *group;
}

RowGroup& GroupedInput::groupOfRows(std::vector<quint32> rows)
{
    m_groups.emplace_back().rows = FlatArray(std::move(rows));
    return m_groups.back();
}

RowGroup& GroupedInput::partOf(RowGroup& whole, GroupLabel label)
{
    RowGroup*& part = whole.m_parts[label];
    if (part)
        return *part;
    const auto labelOfRow
        = [labels = m_columns[label.column].labels.data()](quint32 row) { return labels[row]; };
    const auto [sorted, isNew]
        = whole.m_rowsByLabel.try_emplace(label.column, whole.rows.begin(), whole.rows.end());
    if (isNew)
        boost::sort::pdqsort_branchless(sorted->second.begin(), sorted->second.end(),
                                        [&](quint32 a, quint32 b) { return labelOfRow(a) < labelOfRow(b); });
    const auto rows = std::ranges::equal_range(sorted->second, label.value, {}, labelOfRow);
    part = rows.size() == whole.rows.size() ? &whole : &groupOfRows({rows.begin(), rows.end()});
    return *part;
}

const GroupValues& GroupedInput::valuesOf(RowGroup& group, size_t column) const
{
    if (const auto known = group.m_values.find(column); known != group.m_values.end())
        return known->second;
    std::vector<double> values;
    for (const quint32 row : group.rows) {
        if (const double value = m_columns[column].numbers[row]; !std::isnan(value))
            values.push_back(value);
    }
    return group.m_values.try_emplace(column, std::move(values)).first->second;
}

} // namespace countersign
