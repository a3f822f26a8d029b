#include "sandbox/CellImage.h"

#include "base/Ids.h"
#include "base/Json.h"
#include "base/Units.h"
#include "platform/File.h"
#include "platform/Waiting.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTemporaryDir>

#include <fcntl.h>

#include <filesystem>

namespace countersign {
namespace {

constexpr const char* kPackagesFile = "packages";

QString pathOfImageName(const Home& home, const QString& name)
{
    return home.file(kImagesFolder) + "/named/" + name;
}

ImageFacts factsOfImage(const QString& name, const CellImage& image)
{
    const qint64 built = QFileInfo(image.folder + '/' + kPackagesFile).lastModified().toMSecsSinceEpoch();
    return {name, image.digest, image.packages(), Time(Duration(built)), image.folder};
}

/// Whoever changes the images holds this. If nobody else does, any draft was left by a build that was
/// interrupted, and is deleted.
Result<File> lockImages(const Home& home)
{
    const QDir images(home.file(kImagesFolder));
    File lock = TRY(File::open(images.path(), O_RDONLY | O_DIRECTORY));
    if (tryLock(lock, LockKind::Exclusive)) {
        for (const QString& draft : images.entryList({"draft-*"}, QDir::Dirs | QDir::NoSymLinks))
            QDir(images.filePath(draft)).removeRecursively();
    }
    if (!tryLock(lock, LockKind::Shared))
        return fail(ErrorCode::LimitBusy, "Another command is tidying the images. Try again in a moment.");
    return lock;
}

Result<> checkCanBuild(const QStringList& packages, const QString& mirror)
{
    static const QRegularExpression packageName(R"(\A[a-z0-9][a-z0-9+.-]+\z)");
    for (const QString& package : packages) {
        if (!package.contains(packageName))
            return fail(
                ErrorCode::Usage,
                QString("\"%1\" is not the name of a Debian package, such as python3-scipy.").arg(package));
    }
    if (!mirror.isEmpty() && !mirror.contains(QRegularExpression(R"(\Ahttps?://\S+\z)")))
        return fail(ErrorCode::Usage, "A mirror is an address such as https://deb.debian.org/debian.");
    for (const char* program : {"mmdebstrap", "mksquashfs", "zstd", "xz"}) {
        if (QStandardPaths::findExecutable(program).isEmpty())
            return fail(
                ErrorCode::CellUnavailable,
                "To build images, run: sudo apt install mmdebstrap squashfs-tools uidmap xz-utils zstd");
    }
    return {};
}

Result<Digest> runRecipe(const QString& folder, const QStringList& packages, const QString& mirror)
{
    // What a cell's own programs need, and what the manual's examples do.
    const QStringList always{"bubblewrap",       "python3",        "python3-cloudpickle",
                             "python3-openpyxl", "python3-pandas", "python3-requests"};
    TRY(writePrivateFile(folder + "/init", resourceFile("image/init")));
    TRY(writePrivateFile(folder + "/cell_loader.py", resourceFile("cell/cell_loader.py")));
    TRY(writePrivateFile(folder + "/boot.sh", resourceFile("image/boot.sh")));
    QProcess recipe;
    recipe.setWorkingDirectory(folder);
    recipe.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    recipe.setStandardOutputFile(QProcess::nullDevice());
    recipe.start("/bin/bash",
                 QStringList{"-c", resourceFile("image/build.sh"), "build.sh", mirror} + always + packages);
    if (!recipe.waitForFinished(-1) || recipe.exitStatus() != QProcess::NormalExit || recipe.exitCode() != 0)
        return fail(ErrorCode::CellUnavailable,
                    "The image was not built, and no other has changed. The cause is above.");
    const QJsonObject index = TRY(parseStrictJson(TRY(readSmallFile(folder + "/index.json", kKiB))));
    return Digest::parse(index["manifests"][0]["digest"].toString().section(':', 1));
}

} // namespace

CellImage CellImage::withDigest(const Home& home, const Digest& digest)
{
    return {digest, home.file(kImagesFolder) + '/' + digest.hex()};
}

Result<CellImage> CellImage::named(const Home& home, const QString& name)
{
    const QFileInfo link(pathOfImageName(home, name));
    const auto digest = Digest::parse(QFileInfo(link.symLinkTarget()).fileName());
    if (!checkName(name, {}) || !digest || !link.isDir())
        return fail(
            ErrorCode::NotFound,
            QString(
                "There is no cell image \"%1\". On the executor's machine, run: countersign image build %1")
                .arg(name));
    return withDigest(home, *digest);
}

QStringList CellImage::packages() const
{
    return QString::fromUtf8(readSmallFile(folder + '/' + kPackagesFile, kMiB).value_or(QByteArray()))
        .split('\n', Qt::SkipEmptyParts);
}

std::vector<ImageFacts> imagesIn(const Home& home)
{
    std::vector<ImageFacts> all;
    for (const QString& name : QDir(pathOfImageName(home, {})).entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        if (const auto image = CellImage::named(home, name))
            all.push_back(factsOfImage(name, *image));
    }
    return all;
}

Result<ImageFacts> buildImage(const Home& home, const QString& name, const QStringList& packages,
                              const QString& mirror)
{
    TRY(checkName(name, "an image"));
    TRY(checkCanBuild(packages, mirror));
    TRY(makePrivateFolder(home.path()));
    QDir().mkpath(pathOfImageName(home, {}));
    [[maybe_unused]] const File lock = TRY(lockImages(home));
    const QTemporaryDir draft(home.file(kImagesFolder) + "/draft-XXXXXX");
    if (!draft.isValid())
        return fail(ErrorCode::Storage,
                    "An image cannot be made in " + home.path() + ": " + draft.errorString());
    const CellImage image = CellImage::withDigest(home, TRY(runRecipe(draft.path(), packages, mirror)));
    TRY(writePrivateFile(draft.filePath(kPackagesFile), packages.join('\n').toUtf8()));

    namespace fs = std::filesystem;
    const auto pathOf = [](const QString& path) { return fs::path(QFile::encodeName(path).toStdString()); };
    try {
        // A cell's user may not be the one who built it.
        fs::permissions(pathOf(draft.filePath(kPackagesFile)), fs::perms(0644));
        fs::permissions(pathOf(draft.path()), fs::perms(0755));
        if (!QFileInfo::exists(image.folder))
            fs::rename(pathOf(draft.path()), pathOf(image.folder));
        const fs::path link = pathOf(pathOfImageName(home, '.' + newId("link")));
        fs::create_symlink(pathOf("../" + image.digest.hex()), link);
        fs::rename(link, pathOf(pathOfImageName(home, name)));
    } catch (const fs::filesystem_error& error) {
        return fail(ErrorCode::Storage, error.what());
    }
    return factsOfImage(name, image);
}

Result<> removeImage(const Home& home, const QString& name)
{
    TRY(CellImage::named(home, name));
    [[maybe_unused]] const File lock = TRY(lockImages(home));
    if (QFile link(pathOfImageName(home, name)); !link.remove())
        return fail(ErrorCode::Storage, link.fileName() + ": " + link.errorString());
    const std::vector<ImageFacts> kept = imagesIn(home);
    for (const QFileInfo& entry :
         QDir(home.file(kImagesFolder)).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        const auto digest = Digest::parse(entry.fileName());
        if (digest && std::ranges::count(kept, *digest, &ImageFacts::digest) == 0
            && !QDir(entry.filePath()).removeRecursively())
            return fail(ErrorCode::Storage, entry.filePath() + " could not all be deleted.");
    }
    return {};
}

} // namespace countersign
