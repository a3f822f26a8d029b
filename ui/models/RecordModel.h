#pragma once

#include "base/Text.h"
#include "client/Listing.h"
#include "models/ListModel.h"
#include "theme/Wording.h"
#include "wording/PlainWords.h"

namespace countersign::ui {

template <class Record>
struct RecordColumn {
    QString title;
    int width = 0; ///< In characters.
    std::function<QString(const Record&)> text;
    std::function<Tone(const Record&)> tone;
    bool isChip = false;
};

template <class Record>
RecordColumn<Record> timeColumn(const QString& title, Time Record::* field)
{
    return {title, 19, [field](const Record& record) { return capitalised(plainMoment(record.*field)); }};
}

template <class Record>
RecordColumn<Record> stateColumn()
{
    return {Tr::tr("State"), 15, [](const Record& record) { return describeState(record.state); },
            [](const Record& record) { return toneOfState(record.state); }, true};
}

/// The list that a request of core/api gives. It answers from memory.
template <class Request>
class RecordModel : public ListModel {
public:
    using Record = ItemOf<Request>;
    using Columns = std::vector<RecordColumn<Record>>;
    using Records = std::vector<std::shared_ptr<const Record>>;

    RecordModel(Link& link, Columns columns, QObject* parent = nullptr)
        : ListModel(link, parent)
        , m_columns(std::move(columns))
    {
    }

    /// Changes which list it is. With none, it is empty and asks for nothing.
    void setRequest(const std::optional<Request>& request)
    {
        if (encode(std::exchange(m_request, request)) == encode(request))
            return;
        ++m_generation;
        m_listing = {};
        reset();
    }

    /// For another order than the executor's.
    void arrangeWith(std::function<Records(Records)> arrange) { m_arrange = std::move(arrange); }

    /// Whatever else came with the first records.
    const typename Request::Reply& page() const { return m_listing.page; }
    const Record& at(int row) const { return **m_records.constFind(keys().at(row)); }

    int widthOf(int column) const override { return m_columns[column].width; }
    QString textAt(int row, int column) const override { return m_columns[column].text(at(row)); }
    bool hasMore() const override { return m_listing.page.next.has_value(); }
    int columnCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        const bool isTitle = orientation == Qt::Horizontal && role == Qt::DisplayRole && section >= 0
                             && section < columnCount();
        return isTitle ? m_columns[section].title : QVariant();
    }

private:
    bool isChip(int column) const override { return m_columns[column].isChip; }

    std::optional<Tone> toneAt(int row, int column) const override
    {
        const auto& tone = m_columns[column].tone;
        return tone ? std::optional(tone(at(row))) : std::nullopt;
    }

    void fetch(qsizetype count, const QString& keptKey) override
    {
        link().run(
            this,
            [count, keptKey, request = m_request, held = m_listing](Client& client) {
                return request ? held.refreshed(client, *request, count, keptKey) : Listing<Request>();
            },
            [this, generation = m_generation](const Result<Listing<Request>>& fetched) {
                generation == m_generation ? take(fetched) : startAgain();
            });
    }

    void take(const Result<Listing<Request>>& fetched)
    {
        m_listing = fetched.value_or(Listing<Request>());
        QStringList latest;
        for (const auto& record : m_arrange(m_listing.records))
            m_records.insert(latest.emplace_back(keyOf(*record)), record);
        settle(fetched.map([&](const auto&) { return latest; }));

        // Only now, since views ask about rows while they go.
        if (m_records.size() == keys().size())
            return;
        const QSet<QString> shown(keys().begin(), keys().end());
        m_records.removeIf([&](const auto& entry) { return !shown.contains(entry.key()); });
    }

    Columns m_columns;
    std::function<Records(Records)> m_arrange = [](Records records) { return records; };
    std::optional<Request> m_request = Request();
    qint64 m_generation = 0;
    Listing<Request> m_listing;
    QHash<QString, std::shared_ptr<const Record>> m_records; ///< By key.
};

} // namespace countersign::ui
