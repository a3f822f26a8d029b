#include "Samples.h"

namespace countersign::test {

class ArchivesTest : public QObject {
    Q_OBJECT

    static QByteArray makeArchive(const QString& expression)
    {
        return makeFile(R"py(
import bz2, gzip, lzma, tarfile
def zipped(*members, comment=b''):
    out = io.BytesIO()
    with zipfile.ZipFile(out, 'w', zipfile.ZIP_DEFLATED) as z:
        z.comment = comment
        for name, content in members: z.writestr(name, content)
    return out.getvalue()
def tarred(*members, **fields):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode='w') as t:
        for name, content in members:
            entry = tarfile.TarInfo(name); entry.size = len(content)
            for field, value in fields.items(): setattr(entry, field, value)
            t.addfile(entry, io.BytesIO(content))
    return out.getvalue()
def by_zip(*options):
    open('é.csv', 'w').write('a\n1\n'); os.symlink('/etc/passwd', 'link')
    subprocess.check_call(['zip', '-q', 'made.zip', *options])
    return open('made.zip', 'rb').read()
def nested(depth): return zipped(('a.zip', nested(depth - 1))) if depth else zipped(table)
table, leak = ('d/a.csv', b'item\nbolt\n'), ('b.csv', b'item\nAC-7731-90412\n')
open('out', 'wb').write()py"
                        + expression + ')');
    }

private slots:
    void checksEachMemberInTurn_data()
    {
        QTest::addColumn<QString>("expression");
        QTest::addColumn<QString>("codes");
        const auto row = [](const char* expression, const char* codes) {
            QTest::newRow(expression) << expression << codes;
        };
        row("zipped(('d/', b''), table, ('empty.txt', b''))", "");
        row("zipped()", "");
        row("zipped(table, comment=b'made today')", "");
        row("zipped(table, ('__MACOSX/d/._a.csv', bytes([0, 5, 22, 7, 0, 2])))", "");
        row("by_zip('é.csv')", "");
        row("tarred(table, uname='me')", "");
        row("gzip.compress(tarred(table))", "");
        row("gzip.compress(b'')", "");
        row("nested(6)", "");
        row("zipped(table, leak)", "leak.confidential");
        row("bz2.compress(tarred(leak))", "leak.confidential");
        row("lzma.compress(zipped(('in.tgz', gzip.compress(tarred(leak)))))", "leak.confidential");
        row("zipped(('AC-7731-90412/', b''))", "leak.confidential");
        row("zipped(table, comment=b'AC-7731-90412')", "leak.confidential");
        row("tarred(table, pax_headers={'comment': 'AC-7731-90412'})", "leak.confidential");
        row("zipped(('a.csv', b'item\\n=1+1\\n'))", "active.formula");
        row("zipped(('a.pdf', open('/bin/true', 'rb').read()))",
            "active.executable type.mismatch uninspected.unsupported");
        row("zipped(('../a.csv', b'a'))", "uninspected.damaged");
        row("tarred(('/etc/a.csv', b'a'))", "uninspected.damaged");
        row("zipped(('b.csv', b'a'), leak)", "hidden.attachment leak.confidential");
        row("tarred(('a.csv', b'a'), ('./a.csv', b'b'))", "hidden.attachment");
        row("by_zip('-y', 'link')", "uninspected.unsupported");
        row("tarred(('link', b''), type=tarfile.SYMTYPE, linkname='/etc/passwd')", "uninspected.unsupported");
        row("by_zip('-P', 'secret', 'é.csv')", "uninspected.encrypted");
        row("tarred(table) + b'AC-7731-90412'", "hidden.attachment leak.confidential");
        row("gzip.compress(b'a') + b'AC-7731-90412'", "hidden.attachment leak.confidential");
        row("tarred(('a.txt', bytes(b'a' * 2000)))[:1500]", "uninspected.damaged");
        row("gzip.compress(os.urandom(9000).hex().encode())[:-99]", "uninspected.damaged");
        row("nested(9)", "uninspected.limit");
        row("gzip.compress(bytes(200 << 20))", "uninspected.limit");
        row("zipped(*[(f'{n}.zip', zipped(('a.txt', b'a\\n' * (16 << 20)))) for n in range(3)])",
            "uninspected.limit");
        row("zipped(*[(f'{n}.txt', b'') for n in range(10001)])", "uninspected.limit");
    }
    void checksEachMemberInTurn()
    {
        QFETCH(QString, expression);
        QTEST(blockingCodes(checkGuarded(makeArchive(expression), "archive")), "codes");
    }

    void whatItsProgramAddsIsOnlyNoted()
    {
        const auto severityOf = [](const char* expression) {
            return findingOf(checkGuarded(makeArchive(expression), "archive"), "hidden.metadata").severity;
        };
        QCOMPARE(severityOf("tarred(table, uname='me')"), Severity::Info);
        QCOMPARE(severityOf("zipped(table, comment=b'5e' * 20)"), Severity::Info);
        QCOMPARE(severityOf("zipped(table, comment=b'ask first')"), Severity::Warning);
        QCOMPARE(severityOf("tarred(table, pax_headers={'SCHILY.xattr.user.from': 'Ada'})"),
                 Severity::Warning);
    }

    void aFindingLeadsToItsMemberAndRow()
    {
        const QByteArray archive
            = makeArchive("zipped(('x.zip', zipped(table)), ('y.tar', tarred(table, leak)))");
        const Inspection inspection = checkGuarded(archive, "a.zip");
        const Finding leak = findingOf(inspection, "leak.confidential");
        QCOMPARE(leak.where, "member \"y.tar › b.csv\", line 2, column A");
        QCOMPARE(inspection.pathTo(leak.member), std::vector<qint64>({1, 1}));
        const ShownFile member
            = must(ShownFile::within(sourceOf(archive, "a.zip"), inspection.pathTo(leak.member)));
        QCOMPARE(must(member.rows({}, {leak.row, 1})).rows, Rows({{kAccount}}));
    }

    void whatIsUnreadPassesNoCheck()
    {
        const Inspection locked = checkGuarded(makeArchive("by_zip('-P', 'secret', 'é.csv')"), "a.zip");
        QCOMPARE(locked.checks, QStringList({"size", "type"}));
    }
};

const bool kArchivesSuite = registerSuite<ArchivesTest>();

} // namespace countersign::test

#include "ArchivesTest.moc"
