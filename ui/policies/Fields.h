#pragma once

#include "findings/PreviewContent.h"
#include "policy/Gaps.h"
#include "policy/PolicyText.h"
#include "policy/Warnings.h"

namespace countersign::ui {

/// One key of a policy, as the form asks for it.
struct Field {
    enum class Kind : std::uint8_t {
        Text,
        Passage, ///< A text of several lines.
        Number,
        Flag,
        Choice,
        Words, ///< A list, with commas between.
        Lines, ///< A list whose items may hold commas.
        Checks, ///< A list of some of the choices.
        WebRules, ///< A list of rules for the web, each with the method in `choices`.
        SendTo, ///< A destination.
        Records, ///< A list of tables, each with `parts`.
        Map, ///< A table whose keys are the first of `parts`. A part with no key stands for the whole value.
    };

    QString key; ///< Within its section. A dot leads into a table.
    Kind kind = Kind::Text;
    QString label;
    QString hint; ///< What holds if it is left out, or an example.
    QStringList choices;
    std::vector<Field> parts;
    std::function<QString(const QString&)> wordsFor; ///< What to call a choice, if not by its value.
    bool isRare = false; ///< It is folded away, unless something is wrong with it.

    /// If set, it is asked only of a member for which this holds, unless something is wrong with it.
    std::function<bool(const QJsonObject& member)> appliesTo;

    QString describe(const QString& choice) const;
};

/// Those whom a policy can name.
struct Colleagues {
    std::optional<Roster> roster; ///< Nothing, until it has been fetched.
    std::function<QString(const QString&)> wordsFor;
};

std::vector<Field> fieldsOf(Question question, const PolicyText& policy, const Colleagues& colleagues);
/// Where a field's value is. `member` is empty outside a group.
QStringList pathOf(Question question, const QString& member, const Field& field);

} // namespace countersign::ui
