#pragma once

#include <QStringList>

namespace countersign {

/// The lines that differ between two short texts, each as "-12: old" or "+12: new" with its line number.
QStringList changedLines(const QString& before, const QString& after);

} // namespace countersign
