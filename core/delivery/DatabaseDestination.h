#pragma once

#include "delivery/Destination.h"

namespace countersign {

class SqlTransaction;

/// A table in SQLite or PostgreSQL, to which a change set is applied whole or not at all.
class DatabaseDestination : public Destination {
public:
    using Destination::Destination;

    DeliveryResult send(const File& content, const Gate& gate, const std::stop_token& stop) override;
    DeliveryResult look() override;
    Result<QString> test() override;

private:
    enum class Side : std::uint8_t { Before, After };

    Result<> apply(const SqlTransaction& transaction, const std::stop_token& stop) const;
    Result<> applyRow(const SqlTransaction& transaction, const QStringList& row) const;
    /// Fails, with `complaint`, unless each row's key finds one record, which holds that side's values. On
    /// the side before an insertion, or after a deletion, it must find none.
    Result<> checkHolds(const SqlTransaction& transaction, Side side, const QString& complaint) const;
    /// Fails if a record that is to be deleted has been given a value that no insertion could give back.
    Result<> checkNothingIsLost(const SqlTransaction& transaction) const;
    QString troubleWith(const QStringList& row, Side side, const Rows& found) const;
    /// By their places in the rule. An update leaves alone those that only a new record is given.
    std::vector<qsizetype> columnsSetBy(RowAction action) const;
    QString selection() const;
    QString statementFor(RowAction action) const;
    QString namesOfInsertion() const;
    QString keyCondition() const;
    QVariantList keyOf(const QStringList& row) const;
};

} // namespace countersign
