#include "widgets/RequestDialog.h"

#include "base/Tr.h"
#include "widgets/Paragraph.h"

namespace countersign::ui {

RequestDialog::RequestDialog(Link& link, QWidget* parent, const QString& title, const QString& confirmText,
                             const QString& explanation)
    : WorkDialog(link, parent, title, confirmText)
{
    addRow(named(new Paragraph(explanation), "consequence", Tr::tr("What this does")));
}

void RequestDialog::ask(std::function<Result<Work>()> describe)
{
    m_describe = std::move(describe);
    open();
}

} // namespace countersign::ui
