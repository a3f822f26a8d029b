#pragma once

#include "operations/Review.h"

namespace countersign {

/// Files that are approved with one signature, each as it was shown, and where they could go together.
struct ReviewSet {
    std::vector<Review> files; ///< In the order of their names.
    std::vector<Offer> offers;

    /// Asks the executor for the offers. One file alone is no set: it keeps its own, and nothing is asked.
    static Result<ReviewSet> of(Client& client, std::vector<Review> shown);

    /// As `Review::offer`.
    Result<Offer> offer(const QString& effect = {}) const;
    /// In bytes.
    qint64 size() const;
    /// "Send 3 files (1.2 MB) together to file:///…/, once, within 15 minutes."
    QString sentence(const Offer& chosen, Duration validity) const;
    Result<Statement> approval(const Client& client, const Offer& chosen, Duration validity,
                               const QString& reason) const;
};

} // namespace countersign
