#include "tasks/MoreFacts.h"

#include "base/Tr.h"
#include "theme/ButtonLook.h"
#include "theme/Theme.h"
#include "widgets/Paragraph.h"

#include <QPushButton>
#include <QVBoxLayout>

namespace countersign::ui {

MoreFacts::MoreFacts(const QString& objectName)
{
    auto* link = styled(named(new QPushButton(Tr::tr("Details ›")), objectName, Tr::tr("Details")),
                        ButtonLook::Link);
    named(m_facts, objectName + "Facts", Tr::tr("Details"))->setProperty("isVerbatim", true);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(dp(8));
    column->addWidget(link, 0, Qt::AlignLeft);
    column->addWidget(m_facts);
    m_facts->hide();
    connect(link, &QPushButton::clicked, this, [=, this] {
        m_facts->setVisible(m_facts->isHidden());
        link->setText(m_facts->isHidden() ? Tr::tr("Details ›") : Tr::tr("Hide details"));
        link->setAccessibleName(m_facts->isHidden() ? Tr::tr("Details") : link->text());
    });
}

} // namespace countersign::ui
