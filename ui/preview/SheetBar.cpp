#include "preview/SheetBar.h"

#include "base/Text.h"
#include "theme/Theme.h"
#include "theme/Wording.h"
#include "widgets/Paragraph.h"

namespace countersign::ui {

SheetBar::SheetBar()
{
    named(this, "sheets", Tr::tr("Sheets"));
    setShape(RoundedSouth);
    setExpanding(false);
}

void SheetBar::display(const std::vector<Table>& tables)
{
    constexpr qsizetype kMaxSheetNameChars = 60;
    const QSignalBlocker quiet(this);
    m_isFilling = true;
    while (count() > 0)
        removeTab(count() - 1);
    for (const Table& table : tables) {
        const QString name = visible(table.name.left(kMaxSheetNameChars)).replace('&', "&&");
        addTab(table.isHidden ? marked(Tone::Bad, Tr::tr("%1 (hidden)").arg(name)) : name);
    }
    m_isFilling = false;
    setIconSize(iconSize()); // Which has them measured again.
    setVisible(count() > 1);
}

} // namespace countersign::ui
