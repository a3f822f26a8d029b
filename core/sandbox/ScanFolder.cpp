#include "sandbox/ScanFolder.h"

#include "findings/ScanFiles.h"

#include <QDir>

namespace countersign {

QString scanFolderOf(const Home& home)
{
    return home.file("scan");
}

Result<std::vector<ScanFile>> openScanFiles(const Home& home)
{
    std::vector<ScanFile> files;
    const auto add = [&](const QDir& folder, const QStringList& patterns, const QString& prefix) -> Result<> {
        if (folder.exists() && !folder.isReadable())
            return fail(ErrorCode::CellUnavailable, "The scanners' folder cannot be read: " + folder.path());
        for (const QString& name : folder.entryList(patterns, QDir::Files | QDir::System, QDir::Name)) {
            File content = TRY(File::openToRead(folder.filePath(name)));
            files.push_back({prefix + name, std::move(content)});
        }
        return {};
    };
    const QDir own(scanFolderOf(home));
    TRY(add(own, yaraFilePatterns(), {}));
    if (QFileInfo(kClamScanPath).isExecutable()) {
        TRY(add(own, clamAvFilePatterns(), {}));
        TRY(add(QDir(own.exists("clamav") ? own.filePath("clamav") : "/var/lib/clamav"), clamAvFilePatterns(),
                "base-"));
    }
    return files;
}

} // namespace countersign
