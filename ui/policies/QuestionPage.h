#pragma once

#include "policies/FieldEditor.h"
#include "widgets/Paragraph.h"

class QPushButton;

namespace countersign::ui {

/// What there is to say about a draft.
struct Remarks {
    std::vector<Problem> problems;
    std::vector<PolicyWarning> warnings;
    std::vector<Gap> gaps;
};

/// The fields that answer one question, or for a group, those of one member. Each has its errors and
/// warnings under it, and the rare ones are folded away.
class QuestionPage : public QWidget {
    Q_OBJECT

public:
    QuestionPage(Question question, const QString& member, const std::vector<Field>& fields);

    void display(const PolicyText& policy, const Remarks& remarks);
    /// Unfolds it if need be. With no key, it is the first.
    void focusField(const QString& key);

signals:
    void edited(const QStringList& path, const QJsonValue& value);
    void visited(const QStringList& path);
    void sampleWanted(const QStringList& path);
    void toolsWanted();

private:
    struct Row {
        Field field;
        QStringList path;
        QWidget* box = nullptr;
        FieldEditor* editor = nullptr; ///< Null until it is first shown.
        Paragraph* remark = nullptr;
    };

    void addFold();
    void build(Row& row);
    bool applies(const Row& row) const;
    void showRows();
    /// Returns whether it is shown.
    bool showRow(Row& row, const PolicyText& policy, QStringList errors);

    QStringList m_sectionPath;
    Paragraph* m_otherProblems;
    QPushButton* m_fold = nullptr;
    bool m_isUnfolded = false;
    std::vector<Row> m_rows;
    std::optional<PolicyText> m_policy;
    Remarks m_remarks;
};

} // namespace countersign::ui
