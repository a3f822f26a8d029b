#include "help/Manual.h"

#include <QDir>
#include <QFile>
#include <QRegularExpression>

#include <algorithm>

namespace countersign::ui {

std::vector<ManualPage> manualPages()
{
    static const QRegularExpression picture(R"(^!\[.*\]\(.*\)$)", QRegularExpression::MultilineOption);
    const QStringList first{"console.md", "home.md", "analysts.md", "security-staff.md", "administrators.md"};
    std::vector<ManualPage> pages;
    for (const QFileInfo& entry : QDir(":/manual").entryInfoList(QDir::Files)) {
        QFile file(entry.filePath());
        if (!file.open(QIODevice::ReadOnly))
            continue;
        const QString markdown = QString::fromUtf8(file.readAll()).remove(picture);
        pages.push_back({entry.fileName(), markdown.section('\n', 0, 0).remove("# "), markdown});
    }
    std::ranges::sort(pages, {}, [&](const ManualPage& page) {
        return std::pair(first.contains(page.file) ? first.indexOf(page.file) : first.size(), page.title);
    });
    return pages;
}

QString anchorOf(const QString& heading)
{
    static const QRegularExpression dropped(R"([^\w\- ])");
    return heading.toLower().remove(dropped).replace(' ', '-');
}

} // namespace countersign::ui
