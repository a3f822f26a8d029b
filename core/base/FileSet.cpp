#include "base/FileSet.h"

#include "base/Json.h"
#include "base/Text.h"
#include "base/Tr.h"

#include <QUrl>

namespace countersign {

bool precedesInSet(const QString& name, const QString& other)
{
    return name.toUtf8() < other.toUtf8();
}

Result<> checkSetNames(const QStringList& names)
{
    if (names.size() < 2 || names.size() > kMaxSetFiles)
        return fail(ErrorCode::Usage, Tr::tr("A set has from 2 to %1 files.").arg(kMaxSetFiles));
    for (const QString& name : names) {
        if (!isPlainFileName(name))
            return fail(ErrorCode::Usage,
                        Tr::tr("\"%1\" cannot name a file in a set.").arg(visible(name.left(80))));
        // Many shared folders take no account of case.
        if (std::ranges::count(names, name.toCaseFolded(),
                               [](const QString& each) { return each.toCaseFolded(); })
            > 1)
            return fail(ErrorCode::Usage,
                        Tr::tr("Two of these files are called %1, so they cannot share a folder.").arg(name));
    }
    if (!std::ranges::is_sorted(names, precedesInSet))
        return fail(ErrorCode::Usage, Tr::tr("The set's files are not in the order of their names."));
    return {};
}

QStringList artifactsIn(const std::vector<SetFile>& files, const ArtifactId& alone)
{
    QStringList ids;
    std::ranges::transform(files, std::back_inserter(ids), &SetFile::artifact);
    return files.empty() ? QStringList{alone} : ids;
}

QByteArray manifestOf(const std::vector<SetFile>& files)
{
    QJsonArray listed;
    for (const SetFile& file : files)
        listed.append(QJsonObject{{"name", file.name}, {"sha256", file.sha256.hex()}, {"size", file.size}});
    return compactJson({{"type", "urn:countersign:set:v1"}, {"files", listed}});
}

QString setFolderIn(const QString& destination)
{
    return QUrl(destination).path().section('/', -2, -2);
}

} // namespace countersign
