#pragma once

#include "policies/ProbedServer.h"
#include "widgets/WorkDialog.h"

#include <QTableWidget>

namespace countersign::ui {

class TextView;

/// A server's tools, each to be ticked as one that reads or one that writes, or else not offered.
class ToolsDialog : public WorkDialog {
    Q_OBJECT

public:
    ToolsDialog(Link& link, QWidget* parent, ProbedServer server);

signals:
    void chosen(const QString& connector, const QJsonObject& keys) const;

private:
    enum Column : std::uint8_t { Name, Reads, Writes, Use, ColumnCount };

    Result<Work> work() const override;
    void addTool(const QString& name);
    void takeTick(const QTableWidgetItem* tick);
    bool isTicked(int row, Column column) const;

    ProbedServer m_server;
    QTableWidget* m_grid;
    TextView* m_definition;
};

} // namespace countersign::ui
