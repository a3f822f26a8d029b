#include "policies/DraftDialogs.h"

#include "base/Text.h"
#include "operations/Drafts.h"
#include "policies/ServerDialog.h"
#include "policies/ToolsDialog.h"
#include "widgets/Paragraph.h"
#include "widgets/PathField.h"
#include "widgets/RequestDialog.h"

#include <QPushButton>

namespace countersign::ui {

void askForSample(Link& link, QWidget* parent, const std::function<void(const QJsonArray&)>& take)
{
    auto* dialog
        = new RequestDialog(link, parent, Tr::tr("Take columns from a sample"), Tr::tr("Take its columns"),
                            Tr::tr("The file is read in a sandbox, and is not kept. Its headings take the "
                                   "place of the columns that are listed now."));
    auto* file = new PathField(PathField::Kind::File, "file", Tr::tr("the sample"),
                               Tr::tr("A CSV file or a workbook"));
    dialog->addRow(Tr::tr("Sample"), file);
    dialog->ask([=]() -> Result<RequestDialog::Work> {
        if (file->path().isEmpty())
            return fail(ErrorCode::Usage, Tr::tr("Choose a file."));
        return [take, sample = file->path()](Client& client) {
            return columnsOfSample(client, sample).map([&](const QJsonArray& columns) {
                return Done{.then = std::bind_front(take, columns)};
            });
        };
    });
}

QJsonArray withSampledColumns(const QJsonValue& existing, const QJsonArray& sampled, bool takesNamesOnly)
{
    const auto nameIn = [](const QJsonValue& column) { return column.toString(column["name"].toString()); };
    QJsonArray columns;
    for (const QJsonValue column : sampled) {
        QJsonValue chosen = takesNamesOnly ? nameIn(column) : column;
        for (const QJsonValue old : existing.toArray())
            chosen = headerKey(nameIn(old)) == headerKey(nameIn(column)) ? old : chosen;
        columns.append(chosen);
    }
    return columns;
}

void askForTools(Link& link, QWidget* parent, const PolicyText& policy, const QString& connector,
                 const std::function<void(const QString&, const QJsonObject&)>& take)
{
    auto* server = new ServerDialog(link, parent, policy, connector);
    QObject::connect(server, &ServerDialog::answered, parent, [=, &link](const ProbedServer& probed) {
        auto* tools = new ToolsDialog(link, parent, probed);
        QObject::connect(tools, &ToolsDialog::chosen, parent, take);
        tools->open();
    });
    server->open();
}

void askToDiscard(QWidget* parent, const std::function<void()>& discard)
{
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle(Tr::tr("Discard the draft"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* confirm = named(new QPushButton(Tr::tr("Discard")), "confirm", Tr::tr("Discard"));
    confirm->setAutoDefault(false);
    layOutDialog(
        dialog,
        {new Paragraph(Tr::tr("Your changes will be lost. To come back to them later, just leave this "
                              "screen: the draft is kept."))},
        confirm);
    QObject::connect(confirm, &QPushButton::clicked, dialog, &QDialog::accept);
    QObject::connect(dialog, &QDialog::accepted, parent, discard);
    dialog->open();
}

} // namespace countersign::ui
