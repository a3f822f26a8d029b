#pragma once

#include "policy/Gaps.h"

namespace countersign {

/// "Web access".
QString titleOf(Question question);
/// "Which addresses can it reach?"
QString wordingOf(Question question);

/// A policy as answers to the eight questions, for someone who will not read TOML.
struct Worksheet {
    struct Answer {
        Question question = Question::Purpose;
        QStringList decisions;
        QString enforcer;
        std::vector<Gap> gaps;

        BOOST_DESCRIBE_CLASS(Answer, (), (question, decisions, enforcer, gaps), (), ())
    };

    QString title;
    QString edition; ///< The tenant, and the digest of the text.
    std::vector<Answer> answers;

    static Result<Worksheet> of(const QString& policyText);

    /// Nothing in the policy can act as markup.
    QString markdown() const;
};

} // namespace countersign
