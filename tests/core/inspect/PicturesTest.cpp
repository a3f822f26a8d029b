#include "Samples.h"
#include "inspect/Pixels.h"
#include "inspect/Rebuild.h"

namespace countersign::test {

/// PDF, PNG and JPEG.
class PicturesTest : public QObject {
    Q_OBJECT

    /// A page with one line of text and whatever `draw` adds with reportlab's `c`. `after` may change `data`.
    static QByteArray makePdf(const QString& draw, const QString& after = {})
    {
        return makeFile(QString(R"py(
from reportlab.pdfgen import canvas
c = canvas.Canvas('a.pdf', (400, 300), pageCompression=1)
c.drawString(20, 200, 'We pay Northwind Traders far too much for bolts')
%1
c.save()
data = open('a.pdf', 'rb').read()
def qpdf(*arguments):
    global data
    data = subprocess.check_output(['qpdf', 'a.pdf', '-', *arguments])
def update(number, body):
    global data
    import re
    trailer = re.search(rb'trailer\s*<<(.*?)/Size \d+', data, re.S)[1] + b'/Size 99 /Prev ' + data.split()[-2]
    at, data = len(data), data + b'%d 0 obj\n' % number + body + b'\nendobj\n'
    data += b'xref\n%d 1\n' % number + str(at).zfill(10).encode() + b' 00000 n \ntrailer <<' + trailer + b'>>\nstartxref\n%d\n' % len(data) + b'%' * 2 + b'EOF\n'
%2
open('out', 'wb').write(data))py")
                            .arg(draw, after));
    }

    /// A red picture from Pillow. `save` is the call's arguments, and `after` may change `data`.
    static QByteArray makeImage(const QString& save, const QString& after = {}, const QString& before = {})
    {
        return makeFile(QString(R"py(
import struct, zlib
from PIL import Image, PngImagePlugin
image = Image.new('RGB', (40, 20), 'red')
def chunk(kind, body): return struct.pack('>I', len(body)) + kind + body + struct.pack('>I', zlib.crc32(kind + body))
text = PngImagePlugin.PngInfo()
exif = Image.Exif()
%3
image.save('a', %1)
data = open('a', 'rb').read()
%2
open('out', 'wb').write(data))py")
                            .arg(save, after, before));
    }

    static QByteArray cleanCopyOf(const QByteArray& bytes, const QString& name)
    {
        QByteArray copy;
        must(writeCleanCopy(sourceOf(bytes, name), appendingTo(copy)));
        return copy;
    }

    static QRgb colourAt(const QByteArray& file, const QRectF& region, qint64 page = 0)
    {
        const QByteArray pixel
            = must(ShownFile{sourceOf(file, "a")}.picture({}, {page, region, {8, 8}})).rgba;
        return qRgba(quint8(pixel[0]), quint8(pixel[1]), quint8(pixel[2]), quint8(pixel[3]));
    }

private slots:
    void findsWhatAViewerWouldNotShow_data()
    {
        QTest::addColumn<QString>("draw");
        QTest::addColumn<QString>("after");
        QTest::addColumn<QString>("codes");
        const auto row = [](const char* name, const QString& draw, const QString& after, const char* codes) {
            QTest::newRow(name) << draw << after << codes;
        };
        const QString box = "c.rect(60, 196, 100, 15, 0, 1)";
        const QString secret = "c.drawString(20, 100, 'Our floor price')";
        row("plain", "", "", "");
        row("for the web, in object streams", "", "qpdf('--linearize', '--object-streams=generate')", "");
        row("turned", "", "qpdf('--rotate=90')", "");
        row("cropped", "c.setCropBox((10, 150, 390, 290))", "", "");
        row("a table's wide gaps",
            "t = c.beginText(20, 100); t.setWordSpace(90); t.textOut('bolt 12 nut'); c.drawText(t)", "", "");
        row("white on black", "c.rect(0, 90, 400, 30, 0, 1); c.setFillGray(1); " + secret, "", "");
        row("white", "c.setFillGray(1); " + secret, "", "hidden.text");
        row("under a black box", box, "", "hidden.text");
        row("under a white box", "c.setFillGray(1); " + box, "", "hidden.text");
        for (const int angle : {90, 180, 270}) {
            const QString crop = "c.setCropBox((10, 150, 390, 290)); ";
            const QString turn = QString("qpdf('--rotate=%1')").arg(angle);
            QTest::addRow("cropped, and turned by %d", angle) << crop << turn << "";
            QTest::addRow("under a box, cropped, and turned by %d", angle)
                << crop + box << turn << "hidden.text";
            QTest::addRow("cropped away, and turned by %d", angle) << crop + secret << turn << "hidden.text";
            QTest::addRow("tiny, and turned by %d", angle)
                << "c.setFontSize(1); " + secret << turn << "hidden.text";
        }
        row("cropped away", "c.setCropBox((10, 150, 390, 290)); " + secret, "", "hidden.text");
        row("off the page", "c.translate(900, 0); " + secret, "", "hidden.text");
        row("tiny", "c.setFontSize(1); " + secret, "", "hidden.text");
        row("invisible over other text",
            "t = c.beginText(20, 200); t.setTextRenderMode(3); t.textOut('floor'); c.drawText(t)", "",
            "hidden.text");
        row("comment", "c.textAnnotation('AC-7731-90412')", "", "hidden.comment leak.confidential");
        row("link", "c.linkURL('https://a.example/', (0, 0, 9, 9))", "", "");
        row("leak in its text", "c.drawString(20, 100, 'See AC-7731-90412.')", "", "leak.confidential");
        row("leak in its properties", "c.setSubject('AC-7731-90412')", "", "leak.confidential");
        row("attachment", "",
            "open('s.csv', 'w').write('a\\nAC-7731-90412'); qpdf('--add-attachment', 's.csv', '--')",
            "hidden.attachment leak.confidential");
        row("a leak in a photograph's properties",
            "from PIL import Image; e = Image.Exif(); e[270] = 'AC-7731-90412'\n"
            "Image.new('RGB', (8, 8)).save('a.jpg', exif=e); c.drawImage('a.jpg', 9, 9)",
            "", "leak.confidential");
        row("a field", "c.acroForm.textfield(name='n', value='forty', x=20, y=20)", "", "");
        row("a field on no page", "c.acroForm.textfield(name='n', value='forty', x=20, y=20)",
            "data = data.replace(b'/Annots', b'/Annotz').replace(b'/Annotz [', b'/Annotz(a' ).replace(b'R ] "
            "/Contents', b'R ) /Contents')",
            "hidden.text");
        row("a hidden list of choices",
            "c.acroForm.listbox(name='n', value=['a', 'b'], options=['a', 'b'], fieldFlags='multiSelect', "
            "annotationFlags='hidden')",
            "", "hidden.text");
        row("script", "", "update(50, b'<< /S /JavaScript /J#53 (go) >>')", "active.script");
        row("launch", "", "update(50, b'<< /S /Launch /F (cmd) >>')", "active.executable");
        row("an earlier version", "c.drawString(20, 100, 'AC-7731-90412')",
            "update(int(data.split(b'/Contents ')[1].split()[0]), b'<< /Length 0 "
            ">>\\nstream\\n\\nendstream')",
            "hidden.tracked_change leak.confidential");
        row("bytes after its end", "", "data += b'AC-7731-90412'", "hidden.attachment leak.confidential");
        row("password", "", "qpdf('--encrypt', 'user', 'owner', '256', '--')", "uninspected.encrypted");
        row("pages in a loop", "",
            R"(import re; data = re.sub(rb'(\d+)( 0 obj\s*<<\s*/Count 1 /Kids \[ )\d+', rb'\1\2\1', data))",
            "uninspected.damaged");
        row("only an owner's password", "", "qpdf('--encrypt', '', 'owner', '256', '--')", "");
        row("cut short", "", "data = data[:-300]", "uninspected.damaged");
    }
    void findsWhatAViewerWouldNotShow()
    {
        QFETCH(QString, draw);
        QFETCH(QString, after);
        QTEST(blockingCodes(checkGuarded(makePdf(draw, after), "a.pdf")), "codes");
    }

    void coveredWordsAreMarkedAndLeftOutOfACleanCopy()
    {
        const QByteArray pdf = makePdf("c.rect(61, 196, 101, 15, 0, 1); c.showPage(); c.setFillColorRGB(0, "
                                       "0, 1); c.rect(200, 0, 200, 150, 0, 1)");
        const Finding hidden = findingOf(checkGuarded(pdf, "a.pdf"), "hidden.text");
        QCOMPARE(hidden.page, 0);
        VERIFY_CONTAINS(shownLines(pdf, "a.pdf").at(hidden.line), "⟦hidden: Northwind Traders⟧");

        const QByteArray copy = cleanCopyOf(pdf, "a.pdf");
        const Inspection afresh = checkGuarded(copy, "a.pdf");
        QCOMPARE(codesOf(afresh.findings), "");
        QCOMPARE(std::pair(afresh.pageCount, afresh.lineCount), std::pair(2LL, 0LL));
        for (const QByteArray& each : {pdf, copy}) {
            QCOMPARE(colourAt(each, {0.7, 0.7, 0.1, 0.1}, 1), qRgb(0, 0, 255));
            QCOMPARE(colourAt(each, {0.7, 0.2, 0.1, 0.1}, 1), qRgb(255, 255, 255));
        }
    }

    void findsWhatAPictureCarries_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("codes");
        QTest::newRow("png") << makeImage("'png'") << "";
        QTest::newRow("png of one bit")
            << makeImage("'png'", {}, "image = image.resize((13, 7)).convert('1')") << "";
        QTest::newRow("jpeg") << makeImage("'jpeg', progressive=True") << "";
        QTest::newRow("compressed text")
            << makeImage("'png', pnginfo=text", {}, "text.add_itxt('Note', 'AC-7731-90412', zip=True)")
            << "hidden.metadata leak.confidential";
        QTest::newRow("EXIF") << makeImage("'jpeg', exif=exif", {}, "exif[270] = 'AC-7731-90412'")
                              << "hidden.metadata leak.confidential";
        QTest::newRow("large private chunk")
            << makeImage("'png'", "data = data[:-12] + chunk(b'prVt', bytes(99999)) + data[-12:]")
            << "hidden.attachment hidden.metadata";
        QTest::newRow("palettes that are never used")
            << makeImage("'png'", "data = data[:-12] + chunk(b'PLTE', b'a' * 768) * 2 + data[-12:]")
            << "hidden.metadata";
        QTest::newRow("after a png") << makeImage("'png'", "data += b'AC-7731-90412'")
                                     << "hidden.attachment leak.confidential";
        QTest::newRow("after a jpeg")
            << makeImage("'jpeg'", "data += b'AC-7731-90412'") << "hidden.attachment leak.confidential";
        const QString resized
            = "data = data[:8] + chunk(b'IHDR', struct.pack('>II', %1) + data[24:29]) + data[33:]";
        QTest::newRow("rows past its height")
            << makeImage("'png'", resized.arg("40, 10")) << "hidden.attachment";
        QTest::newRow("too many pixels")
            << makeImage("'png'", resized.arg("30000, 30000")) << "uninspected.limit";
        QTest::newRow("animated") << makeImage("'png', save_all=True, append_images=[image.rotate(9)]")
                                  << "uninspected.unsupported";
        QTest::newRow("png cut short") << makeImage("'png'", "data = data[:-20]") << "uninspected.damaged";
        QTest::newRow("jpeg cut short") << makeImage("'jpeg'", "data = data[:-20]") << "uninspected.damaged";
    }
    void findsWhatAPictureCarries()
    {
        QFETCH(QByteArray, bytes);
        QTEST(codesOf(checkGuarded(bytes, "picture").findings), "codes");
    }

    void aCleanCopyOfAPictureKeepsOnlyWhatCanBeSeen()
    {
        const QByteArray png = makeImage("'png', pnginfo=text", "data += b'more'",
                                         "text.add_text('Note', 'x'); image.putalpha(255)\nfor x in "
                                         "range(40): image.paste((0, 200 + x, 0, 0), (x, 10, x + 1, 20))");
        QCOMPARE(checkGuarded(png, "a.png").pageCount, 2);
        QVERIFY(qGreen(colourAt(png, {0, 0.7, 0.1, 0.1}, 1)) >= 200);
        const QByteArray copy = cleanCopyOf(png, "a.png");
        QCOMPARE(codesOf(checkGuarded(copy, "a.png").findings), "");
        QCOMPARE(colourAt(copy, {0, 0, 0.1, 0.1}), qRgb(255, 0, 0));
        QCOMPARE(colourAt(copy, {0, 0.7, 0.1, 0.1}, 1), qRgb(0, 0, 0));

        const QByteArray upright = cleanCopyOf(makeImage("'jpeg', exif=exif", {}, "exif[274] = 6"), "a.jpg");
        QCOMPARE(codesOf(checkGuarded(upright, "a.jpg").findings), "");
        QCOMPARE(must(ShownFile{sourceOf(upright)}.picture({}, {})).natural, QSize(20, 40));
    }
};

const bool kPicturesSuite = registerSuite<PicturesTest>();

} // namespace countersign::test

#include "PicturesTest.moc"
