#pragma once

#include "review/QueueEntries.h"
#include "review/SeenFiles.h"
#include "widgets/RecordView.h"

#include <QStyledItemDelegate>

namespace countersign::ui {

/// The first row of a section also draws its heading, and the first of an entry its title, age and chip.
class QueueDelegate : public QStyledItemDelegate {
public:
    QueueDelegate(RecordList<ListQueue>* view, QueueKind kind, const SeenFiles* seen);

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;

private:
    struct Parts {
        bool hasHeading = false;
        bool startsEntry = false;
        bool endsEntry = false;

        bool isOfSet() const { return !startsEntry || !endsEntry; }
    };

    Parts partsOf(int row) const;
    void paintEntry(QPainter* painter, const QRect& room, const QueueFiles& files) const;
    void paintFile(QPainter* painter, const QRect& line, const ArtifactView& file, bool isCurrent) const;

    const RecordList<ListQueue>* m_view;
    const QueueModel& m_queue;
    QueueKind m_kind;
    const SeenFiles* m_seen;
};

} // namespace countersign::ui
