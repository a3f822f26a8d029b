#include "policies/ToolsDialog.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "policies/FieldEditor.h"
#include "widgets/Label.h"
#include "widgets/Layouts.h"
#include "widgets/TextView.h"
#include "wording/ToolWords.h"

#include <QHeaderView>

namespace countersign::ui {

ToolsDialog::ToolsDialog(Link& link, QWidget* parent, ProbedServer server)
    : WorkDialog(link, parent, Tr::tr("The tools of %1").arg(server.name), Tr::tr("Put in the draft"))
    , m_server(std::move(server))
    , m_grid(named(new QTableWidget(0, ColumnCount), "tools", Tr::tr("Its tools")))
    , m_definition(new TextView("definition", Tr::tr("What the server says of this tool")))
{
    m_grid->setHorizontalHeaderLabels(
        {Tr::tr("Tool"), Tr::tr("Reads"), Tr::tr("Writes"), Tr::tr("A call of it")});
    m_grid->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_grid->horizontalHeader()->setHighlightSections(false);
    m_grid->horizontalHeader()->setDefaultSectionSize(dp(64));
    m_grid->horizontalHeader()->setSectionResizeMode(Name, QHeaderView::Stretch);
    m_grid->setColumnWidth(Use, dp(150));
    m_grid->verticalHeader()->hide();
    m_grid->verticalHeader()->setDefaultSectionSize(dp(28));
    m_grid->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_grid->setSelectionMode(QAbstractItemView::SingleSelection);
    m_grid->setTabKeyNavigation(false);
    m_grid->setWordWrap(false);
    m_grid->setMinimumSize(dp(520), dp(340));
    m_definition->setFrameShape(QFrame::StyledPanel);
    m_definition->document()->setDocumentMargin(dp(8));
    m_definition->setMinimumSize(dp(400), dp(340));

    addRow(new Paragraph(Tr::tr(
        "Tick “Reads” only for a tool that you know changes nothing: nobody approves its calls. What the "
        "server says of a tool counts for nothing here. Agents never see a tool that has no tick.")));
    addRow(rowOf({m_grid, m_definition}, 12));

    connect(m_grid, &QTableWidget::currentCellChanged, this, [this](int row) {
        if (row >= 0)
            m_definition->display(linesOfTool(m_server.tools.at(row)).join('\n'), {});
    });
    for (const ToolDefinition& tool : m_server.tools)
        addTool(tool.name);
    connect(m_grid, &QTableWidget::itemChanged, this, &ToolsDialog::takeTick);
    m_grid->setCurrentCell(0, Reads);

    QStringList gone = listedIn(m_server.keys.value("reads")) + listedIn(m_server.keys.value("writes"));
    gone.removeIf([this](const QString& name) {
        return std::ranges::count(m_server.tools, name, &ToolDefinition::name) > 0;
    });
    if (!gone.isEmpty())
        addRow(new Paragraph(
            marked(Tone::Warning,
                   visible(Tr::tr("The server does not have these, so they will be taken out: %1.")
                               .arg(gone.join(", ")))),
            Tone::Warning));
}

void ToolsDialog::addTool(const QString& name)
{
    const int row = m_grid->rowCount();
    m_grid->insertRow(row);
    m_grid->setItem(row, Name, new QTableWidgetItem(visible(name)));
    m_grid->setItem(row, Use, new QTableWidgetItem);
    for (const auto& [column, key] : {std::pair(Reads, "reads"), {Writes, "writes"}}) {
        auto* tick = new QTableWidgetItem;
        tick->setCheckState(listedIn(m_server.keys.value(key)).contains(name) ? Qt::Checked : Qt::Unchecked);
        tick->setData(Qt::AccessibleTextRole,
                      visible(name) + ": " + m_grid->horizontalHeaderItem(column)->text());
        m_grid->setItem(row, column, tick);
    }
    takeTick(m_grid->item(row, Writes));
}

bool ToolsDialog::isTicked(int row, Column column) const
{
    return m_grid->item(row, column)->checkState() == Qt::Checked;
}

void ToolsDialog::takeTick(const QTableWidgetItem* tick)
{
    const int row = tick->row();
    if (tick->checkState() == Qt::Checked)
        m_grid->item(row, tick->column() == Reads ? Writes : Reads)->setCheckState(Qt::Unchecked);
    m_grid->item(row, Use)->setText(isTicked(row, Writes)  ? Tr::tr("Waits for approval")
                                    : isTicked(row, Reads) ? Tr::tr("Passes at once")
                                                           : Tr::tr("Is not offered"));
}

Result<WorkDialog::Work> ToolsDialog::work() const
{
    QJsonObject keys = m_server.keys;
    for (const auto& [column, key] : {std::pair(Reads, "reads"), {Writes, "writes"}}) {
        QJsonArray names;
        for (int row = 0; row < m_grid->rowCount(); ++row) {
            if (isTicked(row, column))
                names.append(m_server.tools.at(row).name);
        }
        keys.insert(key, names.isEmpty() ? QJsonValue(QJsonValue::Undefined) : names);
    }
    if (!keys.contains("reads") && !keys.contains("writes"))
        return fail(ErrorCode::Usage, Tr::tr("Tick at least one tool."));
    return [this, keys](Client&) -> Result<Done> {
        return Done{.then = [this, keys] { emit chosen(m_server.name, keys); }};
    };
}

} // namespace countersign::ui
