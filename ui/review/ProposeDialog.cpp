#include "review/ProposeDialog.h"

#include "base/Json.h"
#include "common/Paragraph.h"
#include "preview/RowModel.h"

#include <QComboBox>
#include <QHeaderView>
#include <QTableView>

namespace countersign::ui {

ProposeDialog::ProposeDialog(Link& link, QWidget* parent, Review report)
    : WorkDialog(link, parent, "Propose changes", "Propose")
    , m_report(std::move(report))
    , m_changeSet(named(new QComboBox, "changeSet", {}))
    , m_which(named(new QComboBox, "which", {}))
    , m_grid(named(new QTableView, "pickedRows", "The report's rows"))
{
    for (const QJsonObject& changes : m_report.changeSets)
        m_changeSet->addItem(QString("%1, in the table %2")
                                 .arg(stringsOf(changes["columns"]).join(", "), changes["table"].toString()));
    const Inspection outline = Inspection::fromJson(m_report.artifact);
    m_which->addItem("Those that I select below");
    auto* model = new RowModel(link, this);
    // The executor takes rows from the same table.
    if (const auto table = std::ranges::find(outline.tables, false, &Table::isHidden);
        table != outline.tables.end()) {
        model->display({{m_report.id()}, m_report.artifact.value("size").toInteger(), outline, {}},
                       static_cast<int>(table - outline.tables.begin()));
        if (table->columns.contains("status", Qt::CaseInsensitive))
            m_which->addItem("Every row whose status is differs");
    }
    m_grid->setModel(model);
    m_grid->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_grid->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_grid->setTabKeyNavigation(false);
    m_grid->setWordWrap(false);
    m_grid->horizontalHeader()->setHighlightSections(false);
    m_grid->horizontalHeader()->setDefaultSectionSize(17 * fontMetrics().horizontalAdvance('0'));
    m_grid->horizontalHeader()->setStretchLastSection(true);
    m_grid->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    m_grid->setMinimumSize(115 * fontMetrics().horizontalAdvance('0'), 24 * fontMetrics().height());
    connect(m_which, &QComboBox::currentIndexChanged, m_grid,
            [this](int index) { m_grid->setEnabled(index == 0); });

    addRow(new Paragraph(
        "This makes a new file that lists each record with its old and new values, as this report has them. "
        "Nothing changes until that file is approved.",
        Tone::Muted));
    addRow("Change", m_changeSet);
    addRow("Rows", m_which);
    addRow(m_grid);
    m_grid->setFocus();
}

Result<WorkDialog::Work> ProposeDialog::work() const
{
    Proposal proposal{m_report.changeSets.at(m_changeSet->currentIndex()).value("name").toString()};
    if (m_which->currentIndex() > 0) {
        proposal.where["status"] = "differs";
    } else {
        for (const QItemSelectionRange& range : m_grid->selectionModel()->selection())
            proposal.addRows(range.top() + 1, range.bottom() + 1);
    }
    return
        [report = m_report, proposal](Session& session) { return proposeChanges(session, report, proposal); };
}

} // namespace countersign::ui
