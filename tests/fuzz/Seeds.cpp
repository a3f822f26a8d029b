#include "fuzz/Seeds.h"

#include "findings/MediaTypes.h"
#include "fuzz/Unpacked.h"

namespace countersign::test {
namespace {

QByteArrayList objectsOfPage(const QByteArray& content, const QByteArray& form, const QByteArray& ofPage = {},
                             const QByteArray& ofRoot = {})
{
    return {
        "<</Type/Catalog/Pages 2 0 R" + ofRoot + ">>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R/Resources<</Font<</F<</Subtype/Type1"
        "/BaseFont/Helvetica>>>>/XObject<</X 5 0 R/I 6 0 R>>/ExtGState<</G<</ca .5/LW 3>>>>>>"
            + ofPage + ">>",
        "<<>>\nstream\n" + content,
        "<</Subtype/Form/BBox[0 0 60 60]/Matrix[1 0 0 1 5 5]>>\nstream\n" + form,
        "<</Subtype/Image/Width 24/Height 24/BitsPerComponent 1/ColorSpace/DeviceGray>>\nstream\n"
            + QByteArray("a~?").repeated(24)};
}

/// Each link is a kind and a target. They are numbered from 1.
QByteArray linksOfPart(const QByteArray& name, const QByteArrayList& links)
{
    QByteArray xml = name + "\n<Relationships>";
    for (int id = 0; const QByteArray& link : links) {
        const QByteArrayList words = link.split(' ');
        xml += "<Relationship Id=\"r" + QByteArray::number(++id) + "\" Type=\"/" + words[0] + "\" Target=\""
               + words[1] + (words[1].contains(':') ? "\" TargetMode=\"External\"/>" : "\"/>");
    }
    return xml + "</Relationships>";
}

QByteArray packageOfParts(const QByteArray& type, const QByteArrayList& links, QByteArrayList parts)
{
    for (QByteArray& part : parts)
        part.replace(" NS", R"( xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main")");
    return unpackedZip(
        parts
        + QByteArrayList{"[Content_Types].xml\n<Types><Override PartName=\"/m.xml\" ContentType=\"" + type
                             + ".main+xml\"/></Types>",
                         linksOfPart("_rels/.rels", {"officeDocument m.xml"}),
                         linksOfPart("_rels/m.xml.rels", links)});
}

} // namespace

QByteArray pageOfContent(const QByteArray& content, const QByteArray& form)
{
    return unpackedPdf(objectsOfPage(content, form));
}

ConverterScope convertingToOnePage()
{
    static const QByteArray page = packed(pageOfContent("BT/F 9 Tf 9 50 Td(Prices rose.)Tj ET"));
    return ConverterScope([](const QByteArray&, const Conversion&) { return Result<QByteArray>(page); });
}

QByteArrayList pdfSeeds()
{
    const QByteArray text = "BT/F 9 Tf 9 50 Td(A bolt rose.)Tj ET ";
    return {
        pageOfContent(text + "/X Do", "0 40 50 20 re f"),
        unpackedPdf(
            objectsOfPage(
                text, text,
                "/Rotate 90/CropBox[1 1 90 90]/Annots[<</Subtype/Widget/FT/Tx/T(a)/V(bolt)/Rect[1 1 50 20]/F "
                "4>>"
                "<</Subtype/Square/Contents(b)/F 2/AP<</N 5 0 R>>>><</Subtype/Link/A<</S/URI/URI(a:b)>>>>]",
                "/AcroForm<</NeedAppearances true>>/OCProperties<</OCGs[]/D<</OFF[1]>>>>"
                "/Names[<</F(a.txt)/EF<</F 5 0 R>>>><</JS(1)>>]"),
            "/Root 1 0 R/Info<</Title(a)>>")};
}

QByteArrayList officeSeeds()
{
    return {
        packageOfParts(
            kDocx, {"styles s.xml", "footnotes f.xml", "hyperlink https://a.example/"},
            {"m.xml\n"
             R"(<document NS><p><pPr><pStyle w:val="h"/></pPr><r><t>Prices rose.</t></r><del w:author="a"><r>)"
             R"(<delText>bolt</delText></r></del></p><tbl><tr><tc><p><r><rPr><vanish/></rPr><t>item</t></r>)"
             R"(<r><fldChar w:fldCharType="begin"/><instrText>DDE a</instrText><fldChar w:fldCharType="end"/>)"
             R"(<footnoteReference w:id="1"/></r><hyperlink w:id="r3"/></p></tc></tr></tbl></document>)",
             "s.xml\n"
             R"(<styles NS><style w:styleId="h"><basedOn w:val="g"/><rPr><vanish w:val="0"/></rPr></style></styles>)",
             "f.xml\n"
             R"(<footnotes NS><footnote w:id="1"><p><r><t>A bolt</t></r></p></footnote></footnotes>)"}),
        packageOfParts(
            kPptx, {"slide s.xml", "slide t.xml"},
            {"m.xml\n"
             R"(<presentation NS><sldId id="7" w:id="r1"/><sldId id="8" w:id="r2"/></presentation>)",
             "s.xml\n"
             R"(<sld><sp><cNvPr descr="a"/><ph/><p><t>Prices rose.</t></p></sp><pic><blipFill><blip/>)"
             R"(<srcRect l="5000"/></blipFill></pic></sld>)",
             "t.xml\n"
             R"(<sld show="0"><sp><cNvPr hidden="1"/><p><fld><t>bolt</t></fld></p></sp></sld>)"}),
        unpackedZip(
            {QByteArray("mimetype\n") + kOdt, "META-INF/manifest.xml\n<manifest/>",
             "content.xml\n"
             R"(<c xmlns:t="urn:oasis:names:tc:opendocument:"><automatic-styles><style t:name="h">)"
             R"x(<text-properties t:display="none" t:clip="rect(1cm, 0cm)"/></style></automatic-styles>)x"
             R"(<changed-region><p>bolt</p></changed-region><p>Prices<s/><span t:style-name="h">rose.</span>)"
             R"(<annotation><p>Why?</p></annotation><a t:href="https://a.example/">a</a></p></c>)"})};
}

} // namespace countersign::test
