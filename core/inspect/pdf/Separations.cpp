#include "inspect/pdf/Separations.h"

#include "inspect/pdf/PdfObjects.h"

#include <qpdf/Pl_String.hh>
#include <qpdf/QPDF.hh>
#include <qpdf/QPDFPageDocumentHelper.hh>
#include <qpdf/QPDFWriter.hh>

#include <set>

namespace countersign {

namespace {

/// Puts an operator that paints nothing in the place of each unwanted one. A viewer then drops its operands.
class OperatorFilter : public QPDFObjectHandle::TokenFilter {
public:
    explicit OperatorFilter(Separation separation)
        : m_separation(separation)
    {
    }

    void handleToken(const QPDFTokenizer::Token& token) override
    {
        const bool isWord = token.getType() == QPDFTokenizer::tt_word;
        m_isInPicture = m_isInPicture || (m_separation == Separation::Text && token.isWord("BI"));
        if (m_isInPicture)
            m_isInPicture = !token.isWord("EI");
        else if (isWord && isUnwanted(token.getValue()))
            write("n");
        else
            writeToken(token);
    }

private:
    bool isUnwanted(const std::string& name) const
    {
        static const std::set<std::string> text{"Tj", "TJ", "'", "\""};
        static const std::set<std::string> shapes{"f", "F", "f*", "B", "B*", "b", "b*", "S", "s", "sh"};
        static const std::set<std::string> looks{"g",  "rg", "k",   "cs",  "sc", "scn",
                                                 "gs", "Tr", "BDC", "BMC", "EMC"};
        if (m_separation == Separation::Text)
            return shapes.contains(name) || looks.contains(name);
        return text.contains(name) || (m_separation == Separation::Pictures && shapes.contains(name));
    }

    Separation m_separation;
    bool m_isInPicture = false;
};

std::string filtered(const QPDFObjectHandle& pageOrForm, Separation separation)
{
    std::string content;
    Pl_String sink("content", nullptr, content);
    OperatorFilter filter(separation);
    QPDFPageObjectHelper(pageOrForm).filterContents(&filter, &sink);
    return content;
}

void separateObject(QPDFObjectHandle& object, Separation separation)
{
    const QPDFObjectHandle none = QPDFObjectHandle::newNull();
    if (object.isFormXObject()) {
        object.replaceStreamData(filtered(object, separation), none, none);
    } else if (separation == Separation::Text) {
        object.replaceStreamData("", none, none);
        object.replaceDict(QPDFObjectHandle::parse("<< /Subtype /Form /BBox [0 0 1 1] >>"));
    }
    if (separation == Separation::Text)
        object.getDict().removeKey("/OC");
}

} // namespace

Result<std::unique_ptr<PdfPages>> separate(std::span<const QPDFObjectHandle> pages, Separation separation)
{
    QPDF copy;
    copy.setSuppressWarnings(true);
    copy.emptyPDF();
    QPDFObjectHandle layers = pages.front().getQPDF().getRoot().getKey("/OCProperties");
    if (layers.isDictionary())
        copy.getRoot().replaceKey(
            "/OCProperties",
            copy.copyForeignObject(layers.isIndirect() ? layers
                                                       : pages.front().getQPDF().makeIndirectObject(layers)));

    std::set<QPDFObjGen> separated;
    for (const QPDFObjectHandle& original : pages) {
        QPDFPageDocumentHelper(copy).addPage(original, false);
        QPDFObjectHandle page = copy.getAllPages().back();
        page.replaceKey("/Contents", copy.newStream(filtered(original, separation)));
        if (separation != Separation::Backdrop)
            page.removeKey("/Annots");
        if (QPDFObjectHandle resources = page.getKey("/Resources");
            resources.isIndirect() && !separated.insert(resources.getObjGen()).second)
            continue;
        QPDFPageObjectHelper(page).forEachXObject(
            true, [&](QPDFObjectHandle& object, QPDFObjectHandle&, const std::string&) {
                if (object.isStream() && separated.insert(object.getObjGen()).second)
                    separateObject(object, separation);
            });
    }
    return PdfPages::open(bytesOf(copy, Packing::AsItIs));
}

} // namespace countersign
