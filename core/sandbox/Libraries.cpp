#include "sandbox/Libraries.h"

#include <QFileInfo>

namespace countersign {

const QStringList& cellLibraries()
{
    static const QStringList found = [] {
        QStringList names;
        for (const QString module : {"pandas", "numpy", "scipy", "sklearn", "matplotlib", "seaborn",
                                     "openpyxl", "xlsxwriter", "docx", "odf", "reportlab", "PyPDF2", "PIL",
                                     "bs4", "lxml", "requests", "jinja2", "tabulate", "yaml"}) {
            const QString path = "/usr/lib/python3/dist-packages/" + module;
            if (QFileInfo::exists(path) || QFileInfo::exists(path + ".py"))
                names << module;
        }
        for (const QString program : {"soffice", "pdftotext", "node"}) {
            if (QFileInfo("/usr/bin/" + program).isExecutable())
                names << program + " (a program)";
        }
        return names;
    }();
    return found;
}

} // namespace countersign
