#include "tasks/SubmitDialog.h"

#include "base/Tr.h"
#include "operations/Tasks.h"
#include "widgets/Paragraph.h"
#include "widgets/PathField.h"

#include <QDir>
#include <QFormLayout>
#include <QLabel>

namespace countersign::ui {

namespace {

QStringList namesTakenBy(const PolicyView& policy)
{
    QStringList names;
    for (const FileAllowance& file : policy.allows.artifacts)
        names << file.file;
    return names;
}

} // namespace

SubmitDialog::SubmitDialog(Link& link, QWidget* parent, const std::vector<PolicyView>& policies,
                           const QString& path)
    : StartDialog(link, parent, Tr::tr("Submit a file"), Tr::tr("Submit"), policies)
    , m_file(new PathField(PathField::Kind::File, "file", Tr::tr("the file"),
                           Tr::tr("A file that was made elsewhere")))
    , m_taken(named(new Paragraph, "taken", Tr::tr("What the policy takes")))
{
    m_file->setPath(path);
    addRow(Tr::tr("File"), m_file);
    form()->addRow(plainLabel({}), m_taken);
    connect(this, &StartDialog::policyChosen, this, &SubmitDialog::sayWhatIsTaken);
    if (path.isEmpty())
        m_file->setFocus();
    else
        preferPolicyForFile();
    sayWhatIsTaken();
}

void SubmitDialog::preferPolicyForFile()
{
    preferPolicy([name = QFileInfo(m_file->path()).fileName()](const PolicyView& each) {
        return QDir::match(namesTakenBy(each), name);
    });
}

void SubmitDialog::sayWhatIsTaken()
{
    const QStringList names = namesTakenBy(policy());
    m_taken->display(Tr::tr("A copy is checked, and then waits for review.") + ' '
                         + (names.isEmpty() ? Tr::tr("This policy takes no file, so it would be quarantined.")
                                            : Tr::tr("This policy takes %1.").arg(names.join(", "))),
                     Tone::Muted);
}

Result<WorkDialog::Work> SubmitDialog::work() const
{
    if (m_file->path().isEmpty())
        return fail(ErrorCode::Usage, Tr::tr("Choose a file."));
    return [this, under = policy().under(), path = m_file->path(), earlier = supersedes(),
            title = title()](Client& client) -> Result<Done> {
        return follow(TRY(submitFile(client, under.policy, under.tenant, path, earlier, title)));
    };
}

} // namespace countersign::ui
