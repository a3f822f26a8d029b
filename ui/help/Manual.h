#pragma once

#include <QStringList>

#include <vector>

namespace countersign::ui {

/// A page of the manual, which is compiled in.
struct ManualPage {
    QString file; ///< As other pages link to it: "analysts.md".
    QString title;
    QString markdown; ///< Without its pictures, which are of the console itself.
};

/// The start page, and then the pages in the order of its tables. Each of its headings comes before its
/// pages, as an entry that has only a title.
std::vector<ManualPage> manualPages();
/// What a link to this heading ends with: "first-run".
QString anchorOf(const QString& heading);

} // namespace countersign::ui
