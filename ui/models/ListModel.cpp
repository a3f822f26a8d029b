#include "models/ListModel.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "theme/Wording.h"

#include <QApplication>
#include <QSet>

namespace countersign::ui {
namespace {

constexpr qsizetype kRecordsPerFetch = 100;

} // namespace

ListModel::ListModel(Link& link, QObject* parent)
    : QAbstractTableModel(parent)
    , m_link(link)
    , m_wanted(kRecordsPerFetch)
{
    connect(&link, &Link::changed, this, &ListModel::follow);
}

void ListModel::setShown(bool isShown)
{
    m_isShown = isShown;
    if (isShown && m_isStale)
        refresh();
}

void ListModel::follow(ChangeKind kind)
{
    if (m_isShown || kind == ChangeKind::Rules)
        refresh();
    else if (m_followsWhileHidden)
        m_whileHidden.ask();
    m_isStale = m_isStale || (!m_isShown && kind != ChangeKind::Rules);
}

void ListModel::reset()
{
    beginResetModel();
    m_keys.clear();
    m_wanted = kRecordsPerFetch;
    m_isLoaded = false;
    endResetModel();
    emit refreshed();
    refresh();
}

int ListModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_keys.size());
}

QVariant ListModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const int row = index.row();
    switch (role) {
    case Qt::DisplayRole:
        return inReadingOrder(visible(textAt(row, index.column())));
    case Qt::ToolTipRole:
        return plainToolTip(visible(textAt(row, index.column())));
    case Qt::ForegroundRole:
        if (const auto tone = toneAt(row, index.column()))
            return colourOf(*tone);
        return {};
    case kChipRole:
        return isChip(index.column())
                   ? QVariant(static_cast<int>(toneAt(row, index.column()).value_or(Tone::Muted)))
                   : QVariant();
    default:
        return {};
    }
}

void ListModel::fetchNextPage()
{
    if (!hasMore() || m_isFetching)
        return;
    m_wanted = std::max(m_wanted, rowCount() + kRecordsPerFetch);
    refresh();
}

void ListModel::refresh()
{
    m_isStale = m_isOvertaken = std::exchange(m_isFetching, true);
    if (!m_isOvertaken)
        fetch(m_wanted, m_keptKey);
}

void ListModel::startAgain()
{
    m_isFetching = false;
    refresh();
}

void ListModel::settle(const Result<QStringList>& fetched)
{
    m_isFetching = false;
    m_isLoaded = true;
    m_problem = fetched ? std::nullopt : std::optional(fetched.error());
    // What was on show stays while the executor is away, but not once it has said no.
    if (fetched || fetched.error().code != ErrorCode::Unreachable)
        merge(fetched.value_or(QStringList()));
    emit refreshed();
    if (m_isOvertaken)
        refresh();
}

/// `order` has all the keys that are held, and perhaps others.
void ListModel::reorder(QStringList order)
{
    const QSet<QString> held(m_keys.cbegin(), m_keys.cend());
    order.removeIf([&](const QString& key) { return !held.contains(key); });
    if (order == m_keys)
        return;
    emit layoutAboutToBeChanged();
    const QStringList before = std::exchange(m_keys, order);
    const QModelIndexList from = persistentIndexList();
    QModelIndexList to;
    to.reserve(from.size());
    for (const QModelIndex& each : from)
        to.append(index(static_cast<int>(m_keys.indexOf(before.at(each.row()))), each.column()));
    changePersistentIndexList(from, to);
    emit layoutChanged();
}

void ListModel::merge(const QStringList& latest)
{
    const QSet<QString> kept(latest.begin(), latest.end());
    for (int end = rowCount(); end > 0; --end) {
        int first = end;
        while (first > 0 && !kept.contains(m_keys.at(first - 1)))
            --first;
        if (first == end)
            continue;
        beginRemoveRows({}, first, end - 1);
        m_keys.remove(first, end - first);
        endRemoveRows();
        end = first + 1;
    }
    reorder(latest);

    for (int row = 0; row < std::ssize(latest); ++row) {
        int end = row;
        while (end < std::ssize(latest) && (row == rowCount() || latest[end] != m_keys.at(row)))
            ++end;
        if (end > row) {
            beginInsertRows({}, row, end - 1);
            for (int added = row; added < end; ++added)
                m_keys.insert(added, latest[added]);
            endInsertRows();
        }
    }
    if (rowCount() > 0)
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
}

} // namespace countersign::ui
