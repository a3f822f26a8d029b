#include "policies/FieldEditor.h"

#include "base/Json.h"
#include "base/Text.h"
#include "policies/RecordsEditor.h"
#include "widgets/Paragraph.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QRegularExpression>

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

    QJsonValue value() const override { return valueTyped(m_edit->toPlainText(), Field::Kind::Lines); }

private:
    void fill(const QJsonValue& shown) override
    {
        m_edit->setPlainText(shown.isArray() ? stringsOf(shown).join('\n') : typedFormOf(shown));
    }
    void fitHeight()
    {
        m_edit->setFixedHeight(std::clamp(m_edit->blockCount() + 1, 3, 12) * fontMetrics().lineSpacing()
                               + 14);
    }

    QPlainTextEdit* m_edit = new QPlainTextEdit;
};

class ChoiceEditor : public FieldEditor {
public:
    ChoiceEditor(const Field& field, const QString& name)
        : FieldEditor(field)
    {
        setControl(m_box, name);
        m_box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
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
            m_box->addItem(choice.isEmpty() ? field().hint : visible(choice), choice);
        m_box->setCurrentIndex(static_cast<int>(choices.indexOf(typedFormOf(shown))));
    }

    QComboBox* m_box = new QComboBox;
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

class ChecksEditor : public FieldEditor {
public:
    ChecksEditor(const Field& field, const QString& name)
        : FieldEditor(field)
    {
        for (const QString& choice : field.choices) {
            auto* box = named(new QCheckBox(visible(choice.left(40)).replace('&', "&&")), name + '.' + choice,
                              Tr::tr("%1: %2").arg(field.label, choice));
            layout()->addWidget(box);
            connect(box, &QCheckBox::clicked, this, &FieldEditor::edited);
            m_boxes.push_back(box);
        }
    }

    QJsonValue value() const override
    {
        QJsonArray chosen;
        for (qsizetype at = 0; at < std::ssize(m_boxes); ++at) {
            if (m_boxes[at]->isChecked())
                chosen.append(field().choices[at]);
        }
        return chosen;
    }

private:
    void fill(const QJsonValue& shown) override
    {
        for (qsizetype at = 0; at < std::ssize(m_boxes); ++at)
            m_boxes[at]->setChecked(shown == field().choices[at]
                                    || stringsOf(shown).contains(field().choices[at]));
    }

    std::vector<QCheckBox*> m_boxes;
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
        return new LinesEditor(field, name);
    case Field::Kind::Checks:
        return new ChecksEditor(field, name);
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
    layout()->setSpacing(4);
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

QString typedFormOf(const QJsonValue& value)
{
    QStringList items = stringsOf(value);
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
