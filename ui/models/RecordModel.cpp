#include "models/RecordModel.h"

#include "base/Json.h"
#include "base/Text.h"
#include "base/Tr.h"
#include "theme/Wording.h"

#include <QApplication>
#include <QSet>

namespace countersign::ui {
namespace {

constexpr qsizetype kRecordsPerFetch = 100;

} // namespace

RecordColumn textColumn(const QString& title, const QString& field, int width)
{
    return {title, width, [field](const QJsonObject& record) {
                const QJsonValue value = record[field];
                return value.isArray() ? stringsOf(value).join(", ") : value.toVariant().toString();
            }};
}

RecordColumn timeColumn(const QString& title, const QString& field)
{
    return {title, 19, [field](const QJsonObject& record) { return describeTime(record[field]); }};
}

RecordColumn stateColumn()
{
    return {Tr::tr("State"), 13,
            [](const QJsonObject& record) { return describeState(record["state"].toString()); }, true};
}

RecordModel::RecordModel(Link& link, QString op, QString keyField, std::vector<RecordColumn> columns,
                         QObject* parent)
    : QAbstractTableModel(parent)
    , m_link(link)
    , m_op(std::move(op))
    , m_keyField(std::move(keyField))
    , m_columns(std::move(columns))
    , m_wanted(kRecordsPerFetch)
{
    connect(&link, &Link::changed, this, &RecordModel::follow);
}

void RecordModel::setShown(bool isShown)
{
    m_isShown = isShown;
    if (isShown && m_isStale)
        refresh();
}

void RecordModel::follow(ChangeKind kind)
{
    if (m_isShown || kind == ChangeKind::Rules)
        refresh();
    else if (m_followsWhileHidden)
        m_whileHidden.ask();
    m_isStale = m_isStale || (!m_isShown && kind != ChangeKind::Rules);
}

void RecordModel::setArguments(const std::optional<QJsonObject>& arguments)
{
    if (std::exchange(m_arguments, arguments) == arguments)
        return;
    beginResetModel();
    m_records.clear();
    m_keys.clear();
    m_listing = {};
    m_wanted = kRecordsPerFetch;
    m_isLoaded = false;
    endResetModel();
    emit refreshed();
    refresh();
}

int RecordModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_records.size());
}

int RecordModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
}

QVariant RecordModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const QJsonObject& record = m_records[index.row()];
    const RecordColumn& column = m_columns[index.column()];
    switch (role) {
    case Qt::DisplayRole:
        return inReadingOrder(visible(column.text(record)));
    case Qt::ToolTipRole:
        return plainToolTip(visible(column.text(record)));
    case Qt::ForegroundRole:
        return column.showsState ? colourOf(toneOfState(record["state"].toString()), QApplication::palette())
                                 : QVariant();
    case kRecordRole:
        return record;
    default:
        return {};
    }
}

QVariant RecordModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    const bool isTitle
        = orientation == Qt::Horizontal && role == Qt::DisplayRole && section >= 0 && section < columnCount();
    return isTitle ? m_columns[section].title : QVariant();
}

void RecordModel::fetchNextPage()
{
    if (!m_listing.hasMore() || m_isFetching)
        return;
    m_wanted = std::max(m_wanted, rowCount() + kRecordsPerFetch);
    refresh();
}

void RecordModel::refresh()
{
    m_isStale = m_isOvertaken = std::exchange(m_isFetching, true);
    if (m_isOvertaken)
        return;
    m_link.run(
        this,
        [wish = Listing::Wish{m_op, m_arguments.value_or(QJsonObject()), m_keyField, m_wanted, m_keptKey},
         isAsked = m_arguments.has_value(),
         held = m_listing](Client& client) { return isAsked ? held.refreshed(client, wish) : Listing(); },
        [this, arguments = m_arguments](const Result<Listing>& fetched) {
            m_isFetching = false;
            if (arguments != m_arguments) {
                refresh();
                return;
            }
            m_isLoaded = true;
            m_problem = fetched ? std::nullopt : std::optional(fetched.error());
            m_listing = fetched.value_or(Listing());
            // What was on show stays while the executor is away, but not once it has said no.
            if (fetched || fetched.error().code != ErrorCode::Unreachable)
                merge(m_listing.records);
            emit refreshed();
            if (m_isOvertaken)
                refresh();
        });
}

/// Records never change places, so removing those that went and inserting those that came is enough.
void RecordModel::merge(const std::vector<Listing::Record>& latest)
{
    QSet<QString> kept;
    kept.reserve(std::ssize(latest));
    for (const Listing::Record& record : latest)
        kept.insert(record.key);
    for (int end = rowCount(); end > 0; --end) {
        int first = end;
        while (first > 0 && !kept.contains(m_keys.at(first - 1)))
            --first;
        if (first == end)
            continue;
        beginRemoveRows({}, first, end - 1);
        m_records.erase(m_records.begin() + first, m_records.begin() + end);
        m_keys.remove(first, end - first);
        endRemoveRows();
        end = first + 1;
    }

    for (int row = 0; row < std::ssize(latest); ++row) {
        int end = row;
        while (end < std::ssize(latest) && (row == rowCount() || latest[end].key != m_keys.at(row)))
            ++end;
        if (end > row) {
            beginInsertRows({}, row, end - 1);
            for (int added = row; added < end; ++added) {
                m_records.insert(m_records.begin() + added, latest[added].json);
                m_keys.insert(added, latest[added].key);
            }
            endInsertRows();
        } else if (std::exchange(m_records[row], latest[row].json) != latest[row].json) {
            emit dataChanged(index(row, 0), index(row, columnCount() - 1));
        }
    }
}

} // namespace countersign::ui
