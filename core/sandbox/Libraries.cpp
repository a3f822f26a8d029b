#include "sandbox/Libraries.h"

#include <QFileInfo>

namespace countersign {

namespace {

QStringList librariesUnder(const QString& root)
{
    QStringList names;
    for (const QString module :
         {"pandas", "numpy", "scipy", "sklearn", "matplotlib", "seaborn", "openpyxl", "xlsxwriter", "docx",
          "odf", "reportlab", "PyPDF2", "PIL", "bs4", "lxml", "requests", "jinja2", "tabulate", "yaml"}) {
        const QString path = root + "/usr/lib/python3/dist-packages/" + module;
        if (QFileInfo::exists(path) || QFileInfo::exists(path + ".py"))
            names << module;
    }
    for (const QString program : {"soffice", "pdftotext", "node"}) {
        if (QFileInfo(root + "/usr/bin/" + program).isExecutable())
            names << program + " (a program)";
    }
    return names;
}

} // namespace

QStringList cellLibraries(const std::optional<CellImage>& image)
{
    static const QStringList hosts = librariesUnder({});
    if (!image)
        return hosts;
    QStringList names = librariesUnder(image->root());
    for (const QString& package : image->packages())
        names << package + " (a Debian package)";
    return names;
}

} // namespace countersign
