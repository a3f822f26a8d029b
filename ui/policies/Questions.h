#pragma once

#include "findings/PreviewContent.h"
#include "policy/Gaps.h"
#include "policy/PolicyText.h"
#include "policy/Warnings.h"

#include <array>

namespace countersign::ui {

/// For the questions that are answered once for each named input, artifact, effect or connector.
struct Group {
    QString addText;
    QString ifNone;
    QString example;
};

/// What most administrators need comes first.
inline constexpr std::array kQuestionOrder{Question::Purpose,   Question::Artifacts,  Question::Effects,
                                           Question::Identity,  Question::Network,    Question::Inputs,
                                           Question::Execution, Question::Connectors, Question::Failures};

/// Of a key such as "effects.inbox.to".
Question questionOfKey(const QString& key);
std::optional<Group> groupOf(Question question);
/// What a new member of a group begins with.
QJsonObject newMemberOf(Question question, const QString& name, const PolicyText& policy);
/// A line about a member: "*.xlsx · Excel workbook".
QString describeMember(Question question, const QString& name, const PolicyText& policy);
/// The policy with a field's new value, and with whatever must change along with that.
Result<PolicyText> withAnswer(const PolicyText& policy, const QStringList& path, const QJsonValue& value);

} // namespace countersign::ui
