#include "preview/MemberTree.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "theme/Painting.h"
#include "theme/Wording.h"
#include "widgets/Paragraph.h"
#include "wording/PlainWords.h"

#include <QHash>
#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace countersign::ui {
namespace {

enum MemberColumn : std::uint8_t { NameColumn, FindingsColumn, SizeColumn };
constexpr int kMemberRole = Qt::UserRole;
constexpr int kToneRole = Qt::UserRole + 1;
constexpr int kMostMemberRows = 7;
constexpr qsizetype kDeepestFolder = 12;

class MemberFindingDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, colours().selection);
        paintChip(painter, option.rect, index.data().toString(),
                  static_cast<Tone>(index.data(kToneRole).toInt()));
    }
};

} // namespace

MemberTree::MemberTree()
{
    named(this, "members", Tr::tr("The files inside it"));
    setColumnCount(3);
    setHeaderHidden(true);
    setFrameShape(QFrame::NoFrame);
    setUniformRowHeights(true);
    setTextElideMode(Qt::ElideMiddle);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(FindingsColumn, QHeaderView::Stretch);
    setItemDelegateForColumn(FindingsColumn, new MemberFindingDelegate(this));
    setColumnWidth(SizeColumn, 11 * fontMetrics().averageCharWidth());
    connect(this, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        if (item && item->data(NameColumn, kMemberRole).isValid())
            emit memberChosen(item->data(NameColumn, kMemberRole).toLongLong());
    });
}

void MemberTree::display(const QString& name, qint64 size, const std::vector<Member>& members,
                         const Findings& findings)
{
    const QSignalBlocker quiet(this);
    clear();
    m_items.clear();
    const auto add = [&](QTreeWidgetItem* parent, const QString& text, qint64 bytes) {
        auto* item = new QTreeWidgetItem(parent, {visible(text), {}, describeSize(bytes)});
        item->setData(NameColumn, kMemberRole, qint64{std::ssize(m_items) - 1});
        item->setTextAlignment(SizeColumn, Qt::AlignRight | Qt::AlignVCenter);
        m_items.push_back(item);
    };
    add(static_cast<QTreeWidgetItem*>(nullptr), name, size);
    QHash<std::pair<QTreeWidgetItem*, QString>, QTreeWidgetItem*> folders;
    for (const Member& member : members) {
        QTreeWidgetItem* parent = m_items.at(member.parent + 1);
        QStringList path = member.name.split('/');
        for (qsizetype depth = 0; path.size() > 1 && depth < kDeepestFolder; ++depth) {
            const QString folderName = path.takeFirst() + '/';
            QTreeWidgetItem*& folder = folders[{parent, folderName}];
            parent = folder ? folder : folder = new QTreeWidgetItem(parent, {visible(folderName)});
        }
        add(parent, path.join('/'), member.size);
    }
    // The gravest come first.
    for (const Finding& finding : findings) {
        QTreeWidgetItem* item = finding.member < std::ssize(members) ? m_items[finding.member + 1] : nullptr;
        if (item && item->text(FindingsColumn).isEmpty()) {
            const Tone tone = toneOfSeverity(finding.severity);
            item->setText(FindingsColumn, marked(tone, visible(plainFinding(finding.code))));
            item->setData(FindingsColumn, kToneRole, static_cast<int>(tone));
        }
    }
    addTopLevelItem(m_items.front());
    expandAll();
    setColumnWidth(NameColumn, std::min(sizeHintForColumn(NameColumn) + dp(16), dp(520)));
    setCurrentItem(m_items.front());
    const int rows
        = static_cast<int>(std::min<qsizetype>(std::ssize(m_items) + folders.size(), kMostMemberRows));
    setFixedHeight(rows * sizeHintForRow(0) + 2 * frameWidth() + 2);
    setVisible(!members.empty());
}

void MemberTree::choose(qint64 member)
{
    if (member + 1 < std::ssize(m_items))
        setCurrentItem(m_items[member + 1]);
}

} // namespace countersign::ui
