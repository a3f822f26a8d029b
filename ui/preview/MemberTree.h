#pragma once

#include "findings/Inspection.h"

#include <QTreeWidget>

namespace countersign::ui {

/// A file and those inside it, in their folders, with a mark on each that has findings.
class MemberTree : public QTreeWidget {
    Q_OBJECT

public:
    MemberTree();

    void display(const QString& name, qint64 size, const std::vector<Member>& members,
                 const Findings& findings);
    /// -1 is the file itself.
    void choose(qint64 member);

signals:
    void memberChosen(qint64 member);

private:
    std::vector<QTreeWidgetItem*> m_items; ///< The file's own comes first.
};

} // namespace countersign::ui
