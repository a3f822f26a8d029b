#include "sandbox/Converter.h"

#include "base/Units.h"
#include "sandbox/BackEnds.h"
#include "sandbox/BrowserProgram.h"

#include <QFileInfo>

#include <deque>

namespace countersign {

namespace {

constexpr CellLimits kConverterLimits{.time = 20s, .memory = 4 * kGiB, .disk = 2 * kGiB, .processes = 128};
constexpr qint64 kMaxConvertedBytes = kGiB;

/// A long document is given longer. Its words compress to about this much for each second of laying out.
Duration patienceFor(qint64 size)
{
    constexpr qint64 kBytesPerSecond = 20 * kKiB;
    return std::min<Duration>(kConverterLimits.time + size / kBytesPerSecond * 1s, 3min);
}

} // namespace

Converter::Converter(std::unique_ptr<Cell> cell)
    : m_cell(std::move(cell))
{
}

Result<Converter> Converter::start(Program program, const std::stop_token& stop)
{
    CellSpec spec{.command = {kPythonPath, "-E", "-s", "-S", "-B", "/cell/converter.py"},
                  .limits = kConverterLimits,
                  .runsOthersPrograms = true};
    if (program == Program::Browser) {
        const BrowserProgram browser = TRY(BrowserProgram::find());
        spec.command << browser.pathInCell;
        spec.guest = Guest::BrowserWithOwnSandbox;
        spec.lentFolder = browser.folderToLend;
    } else if (!QFileInfo::exists("/usr/lib/libreoffice/program/soffice.bin")) {
        return fail(ErrorCode::CellUnavailable,
                    "It needs LibreOffice. Run: sudo apt install libreoffice-calc "
                    "libreoffice-impress libreoffice-writer");
    }
    std::deque<File> files;
    for (const QString name :
         {"browser_pipe.py", "cell_stream.py", "converter.py", "converter_browser.py", "converter_office.py"})
        spec.programs.push_back(
            {name, &files.emplace_back(TRY(File::inMemory(resourceFile("cell/" + name))))});
    return Converter(TRY(startCell(spec, stop)));
}

Result<> Converter::warm()
{
    TRY(m_cell->send({{{"op", "warm"}}, {}}));
    return outcomeOf(m_cell->receive());
}

Result<File> Converter::convert(const File& document, const Conversion& conversion)
{
    CellLimits limits = kConverterLimits;
    limits.time = patienceFor(document.size());
    m_cell->renewLimits(limits);
    TRY(document.readInChunks(
        [&](QByteArrayView piece) { return m_cell->send({{{"op", "piece"}}, piece.toByteArray()}); }));
    TRY(m_cell->send({{{"op", "convert"}, {"from", conversion.from}, {"to", conversion.to}}, {}}));

    File converted = TRY(File::inMemory({}));
    for (;;) {
        const Frame frame = TRY(m_cell->receive());
        if (frame.text("op") == "done")
            return converted;
        if (frame.text("op") != "piece")
            return fail(ErrorCode::InputInvalid, conversion.needsBrowser() ? "Chromium cannot lay it out."
                                                                           : "LibreOffice cannot open it.");
        if (converted.size() + frame.body.size() > kMaxConvertedBytes)
            return fail(ErrorCode::LimitOutput,
                        QString("Its pages come to more than %1.").arg(describeSize(kMaxConvertedBytes)));
        TRY(converted.write(frame.body));
    }
}

} // namespace countersign
