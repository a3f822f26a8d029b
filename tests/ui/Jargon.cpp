#include "Jargon.h"

#include "findings/Finding.h"
#include "widgets/Paragraph.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QRegularExpression>
#include <QTabBar>
#include <QTableView>

namespace countersign::test {

namespace {

const QRegularExpression& jargonPattern()
{
    static const QRegularExpression pattern = [] {
        QStringList forms{R"((?i:\b(candidates?|artifacts?|effects)\b))",
                          R"(\bEffect\b)",
                          R"(\bonly_(ours|theirs)\b)",
                          "Gap, left",
                          "file://",
                          "%20",
                          R"(\b(text/(csv|plain|html)|application/(vnd|pdf|json))\b)"};
        for (const QString& code : findingCodes().filter("."))
            forms << "\\b" + QRegularExpression::escape(code) + "\\b";
        return QRegularExpression(forms.join('|'));
    }();
    return pattern;
}

QStringList wordsOfList(const QAbstractItemView* view)
{
    constexpr int kMostRowsRead = 30;
    QStringList words;
    const QAbstractItemModel* model = view->model();
    for (int column = 0; model && column < (view->inherits("QListView") ? 1 : model->columnCount());
         ++column) {
        if (const auto* header = view->findChild<QHeaderView*>(); header && header->isVisible())
            words << model->headerData(column, Qt::Horizontal).toString();
        for (int row = 0; row < std::min(model->rowCount(), kMostRowsRead); ++row) {
            if (const QModelIndex cell = model->index(row, column); view->visualRect(cell).isValid())
                words << cell.data().toString();
        }
    }
    return words;
}

QStringList wordsShownBy(const QWidget* widget)
{
    if (qobject_cast<const QLabel*>(widget) || qobject_cast<const QAbstractButton*>(widget))
        return {widget->property("text").toString()};
    if (const auto* paragraph = qobject_cast<const ui::Paragraph*>(widget))
        return {paragraph->toPlainText()};
    if (const auto* box = qobject_cast<const QComboBox*>(widget))
        return {box->currentText()};
    if (const auto* field = qobject_cast<const QLineEdit*>(widget))
        return {field->placeholderText()};
    QStringList words;
    if (const auto* tabs = qobject_cast<const QTabBar*>(widget)) {
        for (int tab = 0; tab < tabs->count(); ++tab)
            words << tabs->tabText(tab);
    }
    // A grid holds a file's own rows.
    const auto* view = qobject_cast<const QAbstractItemView*>(widget);
    const bool isList
        = view && !qobject_cast<const QHeaderView*>(view) && !qobject_cast<const QTableView*>(view);
    return isList ? wordsOfList(view) : words;
}

} // namespace

QStringList jargonIn(const QWidget* widget)
{
    QStringList found;
    if (!widget->isVisible() || widget->property("isVerbatim").toBool())
        return found;
    for (const QString& words : wordsShownBy(widget).filter(jargonPattern()))
        found << QString("%1 in %2 %3: %4")
                     .arg(jargonPattern().match(words).captured(), widget->metaObject()->className(),
                          widget->objectName(), words.left(120));
    for (const QWidget* child : widget->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
        found += jargonIn(child);
    return found;
}

} // namespace countersign::test
