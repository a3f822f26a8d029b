#pragma once

#include "Dice.h"
#include "Scene.h"

namespace countersign::test {

/// Every file holds it, and so nothing that must hold no content may.
constexpr const char* kContentMark = "MARKED";

/// A file that a task is to make, and what its reviewers must then be told of it.
struct Product {
    QString extension; ///< None for a call to a tool.
    QByteArray content;
    QStringList effects;
    QString fault; ///< How the code of a finding that quarantines it begins, if any should.
    std::optional<ProofCounts> proof;
    QString expression; ///< Python for the bytes that are handed in, unless those are `content`.
};

/// A task for the agent to ask for.
struct Errand {
    enum class Kind : std::uint8_t { Report, Unreadable, Set, Mail, StrayMail, Call, Prices, Payroll };

    /// Its files get the numbers from `firstFile` on.
    static Errand of(Kind kind, int firstFile, bool isFaulty, Dice& dice, const Website& web);

    /// Python that hands in each product, under its number.
    QString code(int firstFile) const;

    QString policy;
    std::vector<Product> products;
    QString preamble;
};

constexpr auto namesOf(Errand::Kind)
{
    return std::array{"report", "unreadable", "set", "mail", "stray mail", "call", "prices", "payroll"};
}

/// In the order of their numbers, as a set has them.
QString nameOfFile(int file, const QString& extension);

/// Python that tries the walls of its cell against the walk's own site and home, and prints `kWallsHeld` if
/// they hold.
QString codeTryingWalls(const Scene& scene);
constexpr const char* kWallsHeld = "home False, socket False, unlisted 403, write 403, echo 200";

} // namespace countersign::test
