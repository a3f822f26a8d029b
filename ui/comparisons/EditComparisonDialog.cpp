#include "comparisons/EditComparisonDialog.h"

#include "base/Tr.h"
#include "comparisons/ComparisonForm.h"
#include "operations/Comparisons.h"
#include "widgets/Paragraph.h"

#include <QCheckBox>

namespace countersign::ui {

EditComparisonDialog::EditComparisonDialog(Link& link, QWidget* parent, const SavedComparison& saved,
                                           const PolicyView& policy)
    : StartDialog(link, parent, Tr::tr("Edit the comparison"), Tr::tr("Save"), {policy})
    , m_form(new ComparisonForm(link))
    , m_runs(named(new QCheckBox(Tr::tr("Run it now too")), "runsNow", Tr::tr("Run it now too")))
{
    m_form->setPolicy(policy);
    m_form->restore(saved);
    m_runs->setChecked(true);
    addRow(m_form);
    addRow(m_runs);
}

Result<WorkDialog::Work> EditComparisonDialog::work() const
{
    if (m_form->name().isEmpty())
        return fail(ErrorCode::Usage, Tr::tr("Give it a name to be saved under."));
    return [this, comparison = TRY(m_form->comparison()), name = m_form->name(), title = title(),
            runs = m_runs->isChecked()](Client& client) -> Result<Done> {
        if (runs)
            return follow(TRY(saveAndStartComparison(client, comparison, name, {}, title)));
        return doneIf(client.ask(SaveComparison{name, comparison}), Tr::tr("Saved “%1”.").arg(name));
    };
}

} // namespace countersign::ui
