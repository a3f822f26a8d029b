#include "policy/FileKinds.h"

#include "findings/MediaTypes.h"

#include <algorithm>

namespace countersign {

bool FileKind::passesAs(const QString& declaredType) const
{
    const FileKind* declared = fileKindOfType(declaredType);
    return declaredType == type
           || (shape == Shape::Delimited && declared && declared->shape == Shape::Delimited)
           || (shape == Shape::Structured && declaredType == kPlainText);
}

const std::vector<FileKind>& fileKinds()
{
    using enum FileKind::Shape;
    static const std::vector<FileKind> all{{kXlsx, {"xlsx"}, Sheets},
                                           {kCsv, {"csv"}, Delimited},
                                           {kPdf, {"pdf"}, Drawn},
                                           {kDocx, {"docx"}, Drawn},
                                           {kPptx, {"pptx"}, Drawn},
                                           {kMarkdown, {"md", "markdown"}, Structured},
                                           {kPlainText, {"txt", "log"}, Delimited},
                                           {kPng, {"png"}, Drawn},
                                           {kJpeg, {"jpg", "jpeg"}, Drawn},
                                           {kSvg, {"svg"}, Drawn},
                                           {kHtml, {"html", "htm"}},
                                           {kJson, {"json"}, Structured},
                                           {kJsonLines, {"jsonl", "ndjson"}, Structured},
                                           {kXml, {"xml"}, Structured},
                                           {kTsv, {"tsv"}, Delimited},
                                           {kXls, {"xls"}, Sheets},
                                           {kOds, {"ods"}, Sheets},
                                           {kOdt, {"odt"}, Drawn},
                                           {kOdp, {"odp"}, Drawn},
                                           {kNotebook, {"ipynb"}},
                                           {kMail, {"eml"}},
                                           {kWebForm, {"form"}},
                                           {kZip, {"zip"}},
                                           {kTar, {"tar"}},
                                           {kGzip, {"gz", "tgz"}}};
    return all;
}

const FileKind* fileKindOfType(const QString& type)
{
    const auto found = std::ranges::find(fileKinds(), type, &FileKind::type);
    return found == fileKinds().end() ? nullptr : &*found;
}

const FileKind* fileKindOfName(const QString& nameOrGlob)
{
    const QString extension = nameOrGlob.contains('.') ? nameOrGlob.section('.', -1).toLower() : QString();
    const auto found = std::ranges::find_if(
        fileKinds(), [&](const FileKind& kind) { return kind.extensions.contains(extension); });
    return found == fileKinds().end() ? nullptr : &*found;
}

QString nameForKind(const QString& nameOrGlob, const FileKind& kind)
{
    if (fileKindOfName(nameOrGlob) == &kind)
        return nameOrGlob;
    const QString stem = nameOrGlob.contains('.') ? nameOrGlob.section('.', 0, -2) : nameOrGlob;
    return (stem.isEmpty() ? QString("*") : stem) + '.' + kind.extensions.front();
}

} // namespace countersign
