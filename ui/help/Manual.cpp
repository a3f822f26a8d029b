#include "help/Manual.h"

#include <QFile>
#include <QRegularExpression>

#include <utility>

namespace countersign::ui {

namespace {

ManualPage readManualPage(const QString& name)
{
    static const QRegularExpression picture(R"(^!\[.*\]\(.*\)$)", QRegularExpression::MultilineOption);
    QFile file(":/manual/" + name);
    const QString markdown
        = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()).remove(picture) : QString();
    return {name, markdown.section('\n', 0, 0).remove("# "), markdown};
}

} // namespace

std::vector<ManualPage> manualPages()
{
    static const QRegularExpression link(R"(\]\(([\w-]+\.md)\))");
    const ManualPage start = readManualPage("start.md");
    std::vector<ManualPage> pages{start};
    QString heading;
    for (const QString& line : start.markdown.split('\n')) {
        if (line.startsWith("## "))
            heading = line.mid(3);
        if (!line.startsWith('|'))
            continue;
        for (const auto& listed : link.globalMatch(line)) {
            if (!heading.isEmpty())
                pages.push_back({{}, std::exchange(heading, {}), {}});
            pages.push_back(readManualPage(listed.captured(1)));
        }
    }
    return pages;
}

QString anchorOf(const QString& heading)
{
    static const QRegularExpression dropped(R"([^\w\- ])");
    return heading.toLower().remove(dropped).replace(' ', '-');
}

} // namespace countersign::ui
