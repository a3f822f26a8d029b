#include "tasks/SubmitDialog.h"

#include "operations/Tasks.h"
#include "widgets/PathField.h"

#include <QComboBox>

namespace countersign::ui {

SubmitDialog::SubmitDialog(Link& link, QWidget* parent, const std::vector<QJsonObject>& policies,
                           const QString& path)
    : WorkDialog(link, parent, Tr::tr("Submit a file"), Tr::tr("Submit"))
    , m_policy(named(new QComboBox, "policy", {}))
    , m_file(new PathField(PathField::Kind::File, "file", Tr::tr("the file"), {}))
{
    for (const QJsonObject& policy : policies)
        m_policy->addItem(QString("%1 (%2)").arg(policy["name"].toString(), policy["tenant"].toString()),
                          policy);
    m_file->setPath(path);
    addRow(
        new Paragraph(Tr::tr("A copy is checked, and then waits for review like anything that a task makes."),
                      Tone::Muted));
    addRow(Tr::tr("File"), m_file);
    addRow(Tr::tr("Policy"), m_policy);
}

Result<WorkDialog::Work> SubmitDialog::work() const
{
    if (m_file->path().isEmpty())
        return fail(ErrorCode::Usage, Tr::tr("Choose a file."));
    return [policy = m_policy->currentData().toJsonObject(), path = m_file->path(),
            supersedes = m_supersedes](Client& client) {
        return submitFile(client, policy["name"].toString(), policy["tenant"].toString(), path, supersedes)
            .map([](const QString& id) { return QJsonObject{{"task", id}}; });
    };
}

} // namespace countersign::ui
