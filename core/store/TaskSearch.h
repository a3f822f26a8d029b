#pragma once

#include "base/States.h"

#include <QVariantList>

namespace countersign {

/// Which tasks may be wanted. It takes no account of who may see a title, so its finds must be sifted.
struct TaskSearch {
    struct Word {
        QString folded; ///< In a task's title, policy, requester or id.
        // A task under one of these, or of one of these, has the word too.
        QStringList policies;
        QStringList requesters;
    };

    QStringList tenants;
    std::vector<Word> words;
    QString policy;
    QString requester;
    std::optional<TaskState> state;
    /// Whether they are to be those that only read a page for a form. With no value, either kind will do.
    std::optional<bool> arePreviews = false;

    bool narrows() const;
    /// A condition, with the values to bind.
    std::pair<QString, QVariantList> toSql() const;
};

} // namespace countersign
