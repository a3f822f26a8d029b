#include "support/Sets.h"

#include <QDirIterator>

namespace countersign::test {

PolicyParts takingSets(const Sandpit& site, const QString& effect, const QString& to)
{
    return {.more = QString("[artifacts.text]\nfile = '*.txt'\n[artifacts.notes]\nfile = '*.md'\n"
                            "[effects.set]\nartifacts = ['text', 'notes']\nto = '%1'\n%2")
                        .arg(to.isEmpty() ? QUrl::fromLocalFile(site.path("inbox")).toString() : to, effect)};
}

QString codeWriting(const FileContents& files)
{
    QString code;
    for (const auto& [name, content] : files.asKeyValueRange())
        code += QString("open(b'outputs/' + bytes.fromhex('%1'), 'wb').write(bytes.fromhex('%2'))\n")
                    .arg(name.toUtf8().toHex(), content.toHex());
    return code;
}

QStringList makeSet(const Installation& site, const FileContents& files)
{
    TaskRequest request;
    request.title = "Weekly pack";
    const QString task = must(site.start(codeWriting(files), request));
    Caller analyst = site.as("analyst-1");
    QMap<QString, QString> ids;
    for (const ArtifactView& file : must(awaitTask(analyst, task)).artifacts)
        ids[file.name] = file.id;
    return ids.values();
}

Result<ReviewSet> reviewSet(Client& client, const QStringList& ids)
{
    std::vector<Review> shown;
    for (const QString& id : ids)
        shown.push_back(TRY(Review::fetchChecked(client, id)));
    return ReviewSet::of(client, shown);
}

Result<Statement> setApproval(const Installation& site, const QStringList& ids, const QString& approver)
{
    Caller client = site.as(approver);
    const ReviewSet set = TRY(reviewSet(client, ids));
    return set.approval(client, TRY(set.offer("set")), 10min, "They belong together");
}

FileContents filesBelow(const QString& folder)
{
    FileContents files;
    for (QDirIterator each(folder, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
         each.hasNext();) {
        const QString path = each.next();
        files[QDir(folder).relativeFilePath(path)] = must(readSmallFile(path, kGiB));
    }
    return files;
}

} // namespace countersign::test
