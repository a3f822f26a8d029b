#include "sandbox/BrowserProgram.h"

#include "sandbox/Cell.h"

#include <QDir>
#include <QFileInfo>

namespace countersign {
namespace {

/// Debian's, Fedora's and Google's.
constexpr std::array kUsualBrowsers{"/usr/lib/chromium/chromium",
                                    "/usr/lib64/chromium-browser/chromium-browser",
                                    "/opt/google/chrome/chrome"};

std::optional<BrowserProgram> browserAt(const QString& path)
{
    const QFileInfo program(QFileInfo(path).canonicalFilePath());
    // The cell will see the whole folder, so that must be the browser's own. A launcher's is not.
    if (QDir::isRelativePath(path) || !program.isFile() || !program.isExecutable()
        || !program.dir().exists("resources.pak"))
        return std::nullopt;
    if (program.filePath().startsWith("/usr/lib"))
        return BrowserProgram{program.filePath(), {}};
    return BrowserProgram{QString(kLentPath) + '/' + program.fileName(), program.path()};
}

} // namespace

Result<BrowserProgram> BrowserProgram::findIn(const QString& root)
{
    if (!QFileInfo(root + kUsualBrowsers.front()).isExecutable())
        return fail(ErrorCode::CellUnavailable,
                    "The policy's image has none. Build that again with the package chromium.");
    return BrowserProgram{kUsualBrowsers.front(), {}};
}

Result<BrowserProgram> BrowserProgram::find()
{
    if (const QString chosen = qEnvironmentVariable("COUNTERSIGN_BROWSER"); !chosen.isEmpty()) {
        if (const auto browser = browserAt(chosen))
            return *browser;
        return fail(ErrorCode::CellUnavailable,
                    "COUNTERSIGN_BROWSER must be the full path of Chromium's own program, which lies beside "
                    "resources.pak. A launcher or a snap cannot start in a cell.");
    }
    for (const char* path : kUsualBrowsers) {
        if (const auto browser = browserAt(path))
            return *browser;
    }
    return fail(
        ErrorCode::CellUnavailable,
        "It needs Chromium or Google Chrome. On Debian, run: sudo apt install chromium. Ubuntu's is a "
        "snap, which cannot start in a cell, so install Chrome's .deb package there.");
}

} // namespace countersign
