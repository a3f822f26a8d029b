#pragma once

#include "base/Result.h"

namespace countersign {

/// A Chromium, and how a cell comes to see it.
struct BrowserProgram {
    QString pathInCell;
    QString folderToLend; ///< For `CellSpec::lentFolder`. Empty if every cell sees the program anyway.

    /// The one that COUNTERSIGN_BROWSER names and no other, or else the first in the usual places.
    static Result<BrowserProgram> find();
    /// The one in an image, whose files are under `root` here.
    static Result<BrowserProgram> findIn(const QString& root);
};

} // namespace countersign
