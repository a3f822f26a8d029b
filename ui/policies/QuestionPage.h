#pragma once

#include "policies/FieldEditor.h"
#include "widgets/Paragraph.h"

namespace countersign::ui {

/// The fields that answer one question, or for a group, those of one member. Each has its errors under it.
class QuestionPage : public QWidget {
    Q_OBJECT

public:
    QuestionPage(Question question, const QString& member, const std::vector<Field>& fields);

    void display(const PolicyText& policy, const std::vector<Problem>& problems, bool showsRare);
    void focusField(const QString& key);

signals:
    void edited(const QStringList& path, const QJsonValue& value);
    void visited(const QStringList& path);
    void sampleWanted(const QStringList& path);

private:
    struct Row {
        Field field;
        QStringList path;
        QWidget* box = nullptr;
        FieldEditor* editor = nullptr;
        Paragraph* problem = nullptr;
    };

    void addRow(const Field& field, const QStringList& path);

    QString m_section;
    Paragraph* m_otherProblems;
    std::vector<Row> m_rows;
};

} // namespace countersign::ui
