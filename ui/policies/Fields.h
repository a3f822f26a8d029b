#pragma once

#include "findings/PreviewContent.h"
#include "policy/Gaps.h"
#include "policy/PolicyText.h"

namespace countersign::ui {

/// One key of a policy, as the form asks for it.
struct Field {
    enum class Kind : std::uint8_t {
        Text,
        Number,
        Flag,
        Choice,
        Words, ///< A list, with commas between.
        Lines, ///< A list whose items may hold commas.
        Checks, ///< A list of some of the choices.
        Records, ///< A list of tables, each with `parts`.
        Map, ///< A table whose keys are the first of `parts`. A part with no key stands for the whole value.
    };

    QString key; ///< Within its section. A dot leads into a table.
    Kind kind = Kind::Text;
    QString label;
    QString hint; ///< What holds if it is left out, or an example.
    QStringList choices;
    std::vector<Field> parts;
    bool isRare = false; ///< Shown only on request, or if it is set.
};

/// For the questions that are answered once for each named input, artifact or effect.
struct Group {
    QString addText;
    QString ifNone;
    QString example;
};

std::optional<Group> groupOf(Question question);
/// What a new member of a group begins with.
QJsonObject newMemberOf(Question question, const QString& name, const PolicyText& policy);
std::vector<Field> fieldsOf(Question question, const PolicyText& policy);
/// Where a field's value is. `member` is empty outside a group.
QStringList pathOf(Question question, const QString& member, const Field& field);

} // namespace countersign::ui
