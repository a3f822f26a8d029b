#include "policies/RecordsEditor.h"

#include "base/Json.h"
#include "widgets/CommandAction.h"
#include "widgets/PageHeader.h"
#include "widgets/Paragraph.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLayout>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>

namespace countersign::ui {

namespace {

constexpr int kMostRecordsShown = 12;

/// Offers a part's choices in words. The cell holds the value.
class ChoiceDelegate : public QStyledItemDelegate {
public:
    ChoiceDelegate(Field part, QObject* parent)
        : QStyledItemDelegate(parent)
        , m_part(std::move(part))
    {
    }

    QString displayText(const QVariant& value, const QLocale&) const override
    {
        return m_part.describe(value.toString());
    }

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem&,
                          const QModelIndex& index) const override
    {
        auto* box = named(new QComboBox(parent), "choice", m_part.label);
        QStringList choices = QStringList(index.data().toString()) + m_part.choices;
        choices.removeDuplicates();
        for (const QString& choice : std::as_const(choices))
            box->addItem(m_part.describe(choice), choice);
        return box;
    }

    /// Its first choice is the cell's own.
    void setEditorData(QWidget*, const QModelIndex&) const override {}

    void setModelData(QWidget* editor, QAbstractItemModel* model, const QModelIndex& index) const override
    {
        model->setData(index, static_cast<QComboBox*>(editor)->currentData());
    }

private:
    Field m_part;
};

} // namespace

RecordsEditor::RecordsEditor(const Field& field, const QString& name)
    : FieldEditor(field)
{
    setControl(m_grid, name);
    m_grid->setColumnCount(static_cast<int>(field.parts.size()));
    for (int column = 0; const Field& part : field.parts) {
        if (part.kind == Field::Kind::Choice)
            m_grid->setItemDelegateForColumn(column, new ChoiceDelegate(part, this));
        m_grid->setHorizontalHeaderItem(column++, new QTableWidgetItem(part.label));
    }
    m_grid->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_grid->setTabKeyNavigation(false);
    m_grid->setWordWrap(false);
    m_grid->setSelectionMode(QAbstractItemView::SingleSelection);
    m_grid->setEditTriggers(QAbstractItemView::DoubleClicked | QAbstractItemView::SelectedClicked
                            | QAbstractItemView::EditKeyPressed | QAbstractItemView::AnyKeyPressed);
    m_grid->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_grid->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    for (int column = 0; column < m_grid->columnCount(); ++column) {
        if (const Field::Kind kind = field.parts[column].kind;
            kind == Field::Kind::Flag || kind == Field::Kind::Choice || field.parts[column].key == "name")
            m_grid->horizontalHeader()->setSectionResizeMode(column, QHeaderView::ResizeToContents);
    }
    m_grid->horizontalHeader()->setMaximumSectionSize(24 * fontMetrics().horizontalAdvance('0')
                                                      * (field.parts.size() > 3 ? 1 : 4));
    m_grid->horizontalHeader()->setHighlightSections(false);
    m_grid->verticalHeader()->hide();
    m_grid->verticalHeader()->setDefaultSectionSize(dp(28));
    const QString help = Tr::tr("Type in the last row to add one. Delete removes a row.");
    layout()->addWidget(new Paragraph((help + ' ' + field.hint).trimmed(), Tone::Muted));
    connect(m_grid, &QTableWidget::itemChanged, this, &RecordsEditor::take);
    QAction* remove
        = addShortcut(m_grid, Tr::tr("Remove this row"), QKeySequence::Delete, [this] { removeCurrent(); });
    remove->setShortcutContext(Qt::WidgetShortcut);
    offerInContextMenu(m_grid, {remove});
    m_grid->setProperty("isVerbatim", true);
}

QString RecordsEditor::keyOf(int column) const
{
    const QString key = field().parts[column].key;
    return key.isEmpty() ? QString::number(column) : key;
}

QJsonValue RecordsEditor::value() const
{
    QJsonArray list;
    QJsonObject map;
    for (QJsonObject record : m_records) {
        if (!isMap() && !record.isEmpty())
            list.append(record);
        else if (const QString key = record.take(keyOf(0)).toString(); !key.isEmpty())
            map.insert(key, field().parts[1].key.isEmpty()
                                ? QJsonValue(record.contains(keyOf(1)) ? record.value(keyOf(1)) : "")
                                : record);
    }
    return !list.isEmpty() ? list : !map.isEmpty() ? map : QJsonValue(QJsonValue::Undefined);
}

void RecordsEditor::fill(const QJsonValue& shown)
{
    m_records.clear();
    m_grid->setRowCount(0);
    for (const QJsonObject& record : objectsOf(shown))
        addRow(record);
    for (const QString& key : shown.toObject().keys()) {
        QJsonObject record
            = shown[key].isObject() ? shown[key].toObject() : QJsonObject{{keyOf(1), shown[key]}};
        record[keyOf(0)] = key;
        addRow(record);
    }
    addRow({});
    m_grid->setCurrentCell(0, 0, QItemSelectionModel::NoUpdate);
}

void RecordsEditor::addRow(const QJsonObject& record)
{
    const QScopedValueRollback filling(m_isFilling, true);
    const int row = m_grid->rowCount();
    m_records.push_back(record);
    m_grid->insertRow(row);
    for (int column = 0; column < m_grid->columnCount(); ++column) {
        auto* item = new QTableWidgetItem;
        if (field().parts[column].kind == Field::Kind::Flag) {
            item->setFlags(item->flags() & ~Qt::ItemIsEditable);
            item->setCheckState(record[keyOf(column)].toBool() ? Qt::Checked : Qt::Unchecked);
        } else {
            item->setText(typedFormOf(record[keyOf(column)]));
        }
        m_grid->setItem(row, column, item);
    }
    m_grid->setFixedHeight(std::min(row + 1, kMostRecordsShown) * m_grid->rowHeight(0)
                           + m_grid->horizontalHeader()->sizeHint().height() + 2 * m_grid->frameWidth());
}

void RecordsEditor::take(const QTableWidgetItem* item)
{
    if (m_isFilling)
        return;
    const Field::Kind kind = field().parts[item->column()].kind;
    const QJsonValue flag = item->checkState() == Qt::Checked ? QJsonValue(true) : QJsonValue::Undefined;
    m_records[item->row()].insert(keyOf(item->column()),
                                  kind == Field::Kind::Flag ? flag : valueTyped(item->text(), kind));
    if (!m_records.back().isEmpty())
        addRow({});
    emit edited();
}

void RecordsEditor::removeCurrent()
{
    if (const int row = m_grid->currentRow(); row >= 0 && row + 1 < m_grid->rowCount()) {
        m_records.erase(m_records.begin() + row);
        m_grid->removeRow(row);
        emit edited();
    }
}

} // namespace countersign::ui
