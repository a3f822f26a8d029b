#include "policies/FieldEditor.h"

#include "base/Json.h"
#include "policies/AddressesEditor.h"
#include "policies/DestinationEditor.h"
#include "policies/RecordsEditor.h"
#include "theme/Wording.h"
#include "widgets/Paragraph.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QWheelEvent>

namespace countersign::ui {

namespace {

class LineEditor : public FieldEditor {
public:
    LineEditor(const Field& field, const QString& name)
        : FieldEditor(field)
    {
        setControl(m_edit, name);
        m_edit->setPlaceholderText(field.hint);
        m_edit->setMaxLength(kMaxPolicyBytes);
        if (field.kind == Field::Kind::Number)
            m_edit->setMaximumWidth(dp(96));
        connect(m_edit, &QLineEdit::textEdited, this, &FieldEditor::edited);
    }

    QJsonValue value() const override { return valueTyped(m_edit->text(), field().kind); }

private:
    void fill(const QJsonValue& shown) override
    {
        m_edit->setText(typedFormOf(shown));
        m_edit->setCursorPosition(0);
    }

    QLineEdit* m_edit = new QLineEdit;
};

class LinesEditor : public FieldEditor {
public:
    LinesEditor(const Field& field, const QString& name)
        : FieldEditor(field)
    {
        setControl(m_edit, name);
        m_edit->setPlaceholderText(field.hint);
        m_edit->setTabChangesFocus(true);
        connect(m_edit, &QPlainTextEdit::textChanged, this, &FieldEditor::edited);
        connect(m_edit, &QPlainTextEdit::blockCountChanged, this, &LinesEditor::fitHeight);
        fitHeight();
    }

    QJsonValue value() const override { return valueTyped(m_edit->toPlainText(), field().kind); }

private:
    void fill(const QJsonValue& shown) override
    {
        m_edit->setPlainText(shown.isArray() ? stringsOf(shown).join('\n') : typedFormOf(shown));
    }
    void fitHeight()
    {
        m_edit->setFixedHeight(std::clamp(m_edit->blockCount() + 1, 3, 12) * fontMetrics().lineSpacing()
                               + dp(14));
    }

    QPlainTextEdit* m_edit = new QPlainTextEdit;
};

class ChoiceEditor : public FieldEditor {
public:
    ChoiceEditor(const Field& field, const QString& name)
        : FieldEditor(field)
    {
        setControl(m_box, name);
        connect(m_box, &QComboBox::activated, this, &FieldEditor::edited);
    }

    QJsonValue value() const override
    {
        return valueTyped(m_box->currentData().toString(), Field::Kind::Text);
    }

private:
    void fill(const QJsonValue& shown) override
    {
        QStringList choices = QStringList(QString()) + field().choices << typedFormOf(shown);
        choices.removeDuplicates();
        m_box->clear();
        for (const QString& choice : std::as_const(choices))
            m_box->addItem(choice.isEmpty() ? field().hint : field().describe(choice), choice);
        m_box->setCurrentIndex(static_cast<int>(choices.indexOf(typedFormOf(shown))));
    }

    QComboBox* m_box = new SteadyComboBox;
};

class FlagEditor : public FieldEditor {
public:
    FlagEditor(const Field& field, const QString& name)
        : FieldEditor(field)
        , m_box(new QCheckBox(field.label))
    {
        setControl(m_box, name);
        connect(m_box, &QCheckBox::clicked, this, &FieldEditor::edited);
    }

    QJsonValue value() const override { return m_box->isChecked(); }

private:
    void fill(const QJsonValue& shown) override { m_box->setChecked(shown.toBool()); }

    QCheckBox* m_box;
};

/// What the policy lists is offered too, even if it is not among the choices, so that it can be unticked.
class ChecksEditor : public FieldEditor {
public:
    ChecksEditor(const Field& field, QString name)
        : FieldEditor(field)
        , m_name(std::move(name))
    {
        static_cast<QBoxLayout*>(layout())->addLayout(m_grid);
        m_grid->setVerticalSpacing(dp(6));
        m_grid->setColumnStretch(0, 1);
        m_grid->setColumnStretch(1, 1);
        // Before it is on show, when each would have all the others laid out again.
        for (const QString& choice : field.choices)
            addBox(choice);
        if (!field.hint.isEmpty())
            layout()->addWidget(new Paragraph(field.hint, Tone::Muted));
    }

    QJsonValue value() const override
    {
        return m_ticked.isEmpty() ? QJsonValue(QJsonValue::Undefined) : toJsonArray(m_ticked);
    }

private:
    void fill(const QJsonValue& shown) override
    {
        m_ticked = listedIn(shown);
        for (const QString& choice : field().choices + m_ticked) {
            if (!m_boxes.contains(choice))
                addBox(choice);
            m_boxes[choice]->setChecked(m_ticked.contains(choice));
        }
    }

    void addBox(const QString& choice)
    {
        const QString words = field().describe(choice);
        const QString fitted = fontMetrics().elidedText(words, Qt::ElideMiddle, dp(220));
        auto* box = named(new QCheckBox(QString(fitted).replace('&', "&&")), m_name + '.' + choice,
                          Tr::tr("%1: %2").arg(field().label, words));
        box->setToolTip(plainToolTip(words));
        m_grid->addWidget(box, static_cast<int>(m_boxes.size() / 2), static_cast<int>(m_boxes.size() % 2));
        if (m_boxes.isEmpty())
            setFocusProxy(box);
        m_boxes.insert(choice, box);
        connect(box, &QCheckBox::clicked, this, [this, choice](bool isTicked) {
            m_ticked.removeAll(choice);
            if (isTicked)
                m_ticked.append(choice);
            emit edited();
        });
    }

    QString m_name;
    QGridLayout* m_grid = new QGridLayout;
    QMap<QString, QCheckBox*> m_boxes;
    QStringList m_ticked; ///< In the policy's order.
};

} // namespace

FieldEditor* FieldEditor::make(const Field& field, const QString& name)
{
    switch (field.kind) {
    case Field::Kind::Flag:
        return new FlagEditor(field, name);
    case Field::Kind::Choice:
        return new ChoiceEditor(field, name);
    case Field::Kind::Lines:
    case Field::Kind::Passage:
        return new LinesEditor(field, name);
    case Field::Kind::Checks:
        return new ChecksEditor(field, name);
    case Field::Kind::WebRules:
        return new AddressesEditor(field, name);
    case Field::Kind::SendTo:
        return new DestinationEditor(field, name);
    case Field::Kind::Records:
    case Field::Kind::Map:
        return new RecordsEditor(field, name);
    default:
        return new LineEditor(field, name);
    }
}

FieldEditor::FieldEditor(Field field)
    : m_field(std::move(field))
{
    (new QVBoxLayout(this))->setContentsMargins({});
    layout()->setSpacing(dp(6));
}

void FieldEditor::display(const QJsonValue& shown)
{
    const QSignalBlocker quiet(this);
    if (!std::exchange(m_isFilled, true) || value() != shown)
        fill(shown);
}

void FieldEditor::setControl(QWidget* control, const QString& name)
{
    layout()->addWidget(named(control, name, m_field.label));
    setFocusProxy(control);
}

SteadyComboBox::SteadyComboBox()
{
    setFocusPolicy(Qt::StrongFocus);
    setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
}

void SteadyComboBox::wheelEvent(QWheelEvent* event)
{
    event->ignore();
}

QStringList listedIn(const QJsonValue& value)
{
    return value.isString() ? QStringList(value.toString()) : stringsOf(value);
}

QString typedFormOf(const QJsonValue& value)
{
    QStringList items = value.toVariant().toStringList();
    for (QString& item : items) {
        if (item.contains(',') || item.startsWith('"') || item.isEmpty() || item != item.trimmed())
            item = '"' + item.replace('"', "\"\"") + '"';
    }
    return value.isArray() ? items.join(", ") : value.toVariant().toString();
}

QJsonValue valueTyped(const QString& text, Field::Kind kind)
{
    using enum Field::Kind;
    if (kind == Words || kind == Lines) {
        QJsonArray items;
        // As in CSV, a word that has a comma stands in quotes.
        static const QRegularExpression word(R"re(\s*"((?:[^"]|"")*+)"\s*(?=,|\z)|[^,]+)re");
        static const QRegularExpression line("[^\n]+");
        for (const auto& item : (kind == Words ? word : line).globalMatch(text)) {
            if (item.hasCaptured(1))
                items.append(item.captured(1).replace("\"\"", "\""));
            else if (!item.captured().trimmed().isEmpty())
                items.append(item.captured().trimmed());
        }
        return items.isEmpty() ? QJsonValue(QJsonValue::Undefined) : items;
    }
    // What is no number is written as text, so that the policy's own check says what is wrong with it.
    bool isNumber = false;
    const int number = text.toInt(&isNumber);
    return text.trimmed().isEmpty()     ? QJsonValue(QJsonValue::Undefined)
           : kind == Number && isNumber ? QJsonValue(number)
                                        : text.trimmed();
}

} // namespace countersign::ui
