#pragma once

#include "comparisons/TablePicker.h"

class QLineEdit;

namespace countersign::ui {

/// In words, and in the order of `Matching` and of `ReportFormat`.
QStringList waysToMatch();
QStringList kindsOfReport();

/// The part of New task that describes a comparison.
class ComparisonForm : public QWidget {
public:
    explicit ComparisonForm(Link& link);

    void setPolicy(const PolicyView& policy);
    /// Fills it in. Call this after `setPolicy`.
    void restore(const SavedComparison& saved);
    /// Or what the person must mend first.
    Result<Comparison> comparison() const;
    /// Empty if it is not to be saved.
    QString name() const;

private:
    PolicyView m_policy;
    TablePicker* m_ours;
    TablePicker* m_theirs;
    QComboBox* m_matching;
    QLineEdit* m_currency;
    QLineEdit* m_tolerance;
    QComboBox* m_format;
    QLineEdit* m_name;
};

} // namespace countersign::ui
