#pragma once

#include "connection/Link.h"
#include "operations/Comparisons.h"
#include "tasks/AskForAddress.h"

#include <QWidget>

class QComboBox;
class QStackedWidget;
class QTableWidget;

namespace countersign::ui {

class ColumnChoice;
class Paragraph;
class PathField;

/// Chooses one side of a comparison: its file or page, its sheet or table, and its columns from a preview.
class TablePicker : public QWidget {
public:
    /// `input` is the policy's name for it, and begins the names of its controls.
    TablePicker(Link& link, const QString& input, const QString& title);

    void setPolicy(const PolicyView& policy);
    /// These columns are chosen in this file, and in any other that is given in its place.
    void restore(const ComparedTable& table, const QString& quantity);
    ComparedTable chosen() const;
    /// Only our own table has one.
    QString quantity() const;
    /// Whether the policy does not allow the address that was given.
    bool isRefused() const { return m_isRefused; }
    /// What is seldom needed. The caller gives it a place, and so an owner.
    QWidget* options() const { return m_options; }

private:
    void fetchSamples(bool evenIfUnchanged);
    void showSamples(const Result<std::vector<TableSample>>& samples);
    void showRefusal(const std::optional<RefusedAddress>& address);
    void showTable();
    void markColumns();

    Link& m_link;
    QString m_input;
    PolicyView m_policy;
    bool m_hasSource = false;
    bool m_isRefused = false;
    PathField* m_place;
    Paragraph* m_state;
    RefusalOffer* m_refusal;
    QPushButton* m_retry;
    QStackedWidget* m_preview; ///< Those three, or the grid.
    QWidget* m_options;
    QComboBox* m_sheet;
    QTableWidget* m_grid;
    ColumnChoice* m_keys;
    ColumnChoice* m_values;
    ColumnChoice* m_carried;
    ColumnChoice* m_pack;
    ColumnChoice* m_quantity;
    QComboBox* m_encoding;
    QComboBox* m_decimals;
    QString m_wantedSheet;
    QString m_sampled;
    std::vector<TableSample> m_samples;
    std::stop_source m_job;
};

} // namespace countersign::ui
