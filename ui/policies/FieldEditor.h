#pragma once

#include "policies/Fields.h"

#include <QComboBox>

namespace countersign::ui {

/// The control for one field. A value that is undefined is left out of the policy.
class FieldEditor : public QWidget {
    Q_OBJECT

public:
    /// `name` is the control's object name.
    static FieldEditor* make(const Field& field, const QString& name);

    /// What is being typed is left alone, so long as it means this value.
    void display(const QJsonValue& shown);
    virtual QJsonValue value() const = 0;
    /// What is wrong with what was typed, if this can say it better than the policy's own check.
    virtual QString complaint() const { return {}; }

signals:
    void edited();

protected:
    explicit FieldEditor(Field field);

    const Field& field() const { return m_field; }
    virtual void fill(const QJsonValue& shown) = 0;
    void setControl(QWidget* control, const QString& name);

private:
    Field m_field;
    bool m_isFilled = false;
};

/// Scrolling the form past it does not change it.
class SteadyComboBox : public QComboBox {
public:
    SteadyComboBox();

protected:
    void wheelEvent(QWheelEvent* event) override;
};

/// A policy may give a list of one as just that text.
QStringList listedIn(const QJsonValue& value);
/// How a value of one of the one-line kinds is typed, and what that means.
QString typedFormOf(const QJsonValue& value);
QJsonValue valueTyped(const QString& text, Field::Kind kind);

} // namespace countersign::ui
