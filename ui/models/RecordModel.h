#pragma once

#include "client/Listing.h"
#include "connection/Link.h"
#include "connection/Throttle.h"

#include <QAbstractTableModel>

namespace countersign::ui {

struct RecordColumn {
    QString title;
    int width = 0; ///< In characters.
    std::function<QString(const QJsonObject&)> text;
    bool showsState = false;
};
RecordColumn textColumn(const QString& title, const QString& field, int width);
RecordColumn timeColumn(const QString& title, const QString& field);
RecordColumn stateColumn();

/// One of the executor's lists, in its order. It answers from memory, follows changes without losing the
/// selection, and fetches later pages as they are scrolled to.
class RecordModel : public QAbstractTableModel {
    Q_OBJECT

public:
    static constexpr int kRecordRole = Qt::UserRole;

    RecordModel(Link& link, QString op, QString keyField, std::vector<RecordColumn> columns, QObject* parent);

    const std::vector<RecordColumn>& columns() const { return m_columns; }
    QString keyOf(const QJsonObject& record) const { return record[m_keyField].toVariant().toString(); }
    const QStringList& keys() const { return m_keys; }
    const std::vector<QJsonObject>& records() const { return m_records; }
    /// Whatever else came with the first records.
    const QJsonObject& firstPage() const { return m_listing.firstPage; }
    bool hasMore() const { return m_listing.hasMore(); }
    bool isLoaded() const { return m_isLoaded; }
    /// Why the last refresh failed, if it did.
    const std::optional<Error>& problem() const { return m_problem; }
    /// Changes which list it is. With none, it is empty and asks for nothing.
    void setArguments(const std::optional<QJsonObject>& arguments);
    /// This record stays, however many newer ones come.
    void keep(const QString& key) { m_keptKey = key; }
    /// Not Qt's `fetchMore`, which a tree view calls whenever a row comes, and so would page through the
    /// whole list.
    void fetchNextPage();
    /// While it is not on show, it follows only changes to the rules.
    void setShown(bool isShown);
    /// For one that feeds a badge: it then follows the rest too, a little behind.
    void followWhileHidden() { m_followsWhileHidden = true; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    void refreshed();

private:
    void follow(ChangeKind kind);
    void refresh();
    void merge(const std::vector<Listing::Record>& latest);

    Link& m_link;
    QString m_op;
    std::optional<QJsonObject> m_arguments = QJsonObject();
    QString m_keyField;
    std::vector<RecordColumn> m_columns;
    std::vector<QJsonObject> m_records;
    QStringList m_keys; ///< Of those.
    Listing m_listing; ///< As it was fetched. `m_records` follows it a row at a time.
    QString m_keptKey;
    qsizetype m_wanted;
    std::optional<Error> m_problem;
    bool m_isLoaded = false;
    bool m_isFetching = false;
    bool m_isOvertaken = false; ///< Another fetch must follow the one that is under way.
    bool m_isStale = false;
    bool m_isShown = false;
    bool m_followsWhileHidden = false;
    Throttle m_whileHidden{1500ms, [this] { refresh(); }};
};

} // namespace countersign::ui
