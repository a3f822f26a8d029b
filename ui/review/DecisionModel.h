#pragma once

#include "preview/RowDelegate.h"
#include "preview/RowModel.h"

namespace countersign::ui {

/// The rows of a report that are left to decide: what each is, what changes, its evidence and its mark.
class DecisionModel : public RowModel {
public:
    // The columns that the report does not have.
    static constexpr qint64 kStake = -2;
    static constexpr qint64 kEvidence = -3;
    static constexpr qint64 kDecision = -4;

    using RowModel::RowModel;

    /// Whether the current row says which keys decide it.
    void showHint(bool isShown) { m_showsHint = isShown; }
    QString hint() const;
    /// Less the rows that have been marked, where all of them are at hand.
    std::optional<Stakes> stakesLeft() const;

    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

protected:
    std::vector<qint64> arrangeColumns() const override;

private:
    std::pair<QString, ValueLook> workedOut(int row, qint64 column) const;
    bool isPercent(qint64 column) const;

    bool m_showsHint = false;
};

} // namespace countersign::ui
