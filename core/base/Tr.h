#pragma once

#include <QCoreApplication>

namespace countersign {

/// The one context in which words for people are translated.
struct Tr {
    Q_DECLARE_TR_FUNCTIONS(Countersign)
};

} // namespace countersign
