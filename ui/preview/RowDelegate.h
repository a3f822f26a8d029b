#pragma once

#include "theme/Theme.h"

#include <QStyledItemDelegate>

class QTableView;

namespace countersign::ui {

/// How a value of a table is drawn.
struct ValueLook {
    enum class Form : std::uint8_t { Words, Figures, Chip, Marked };

    static constexpr int kRole = Qt::UserRole + 1;

    Form form = Form::Words;
    Tone tone = Tone::Plain;
    TextStyle style = TextStyle::Body;
    QString aside; ///< Dim words after a chip.
    QString hint; ///< Stands in an empty value of the current row.
};

/// Draws the rows of every table: a line under each, none down, and figures against the right edge.
class RowDelegate : public QStyledItemDelegate {
public:
    /// Gives the view this look.
    static void dress(QTableView* view);

    /// The room to the left of the first value, so that it lines up with the titles above.
    static int indentOf(const QTableView* view, int column);
    static int widthOf(const QModelIndex& index);

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    explicit RowDelegate(QTableView* view);

    QTableView* m_view;
};

} // namespace countersign::ui

Q_DECLARE_METATYPE(countersign::ui::ValueLook)
