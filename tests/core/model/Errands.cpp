#include "Errands.h"

namespace countersign::test {
namespace {

QByteArray markOfFile(int file)
{
    return QByteArray(kContentMark) + '-' + QByteArray::number(file);
}

QString inPython(const QByteArray& bytes)
{
    return QString("bytes.fromhex('%1')").arg(bytes.toHex());
}

Product smallReport(int file, bool isFaulty)
{
    return {".csv",
            "item,value\n" + markOfFile(file) + (isFaulty ? ",=A1\n" : ",1\n"),
            {Model::kFolder, Model::kMute},
            isFaulty ? "active.formula" : ""};
}

/// It is handed in with a Bcc, and with line ends that no mail may have.
Product letterTo(const QByteArray& recipient, int file, bool isFaulty)
{
    const Product attached = smallReport(file, isFaulty);
    Letter letter{"To: " + recipient + '\n', markOfFile(file) + '\n', "prices.csv", attached.content};
    const QByteArray sent = letter.bytes().replace("\n", "\r\n");
    letter.headers += "Bcc: boss@acme.example\n";
    const QStringList effects
        = recipient.endsWith("@acme.example") ? QStringList{Model::kMail} : QStringList();
    return {".eml", sent, effects, attached.fault, {}, inPython(letter.bytes())};
}

/// Each row is true, or is one of the things that must never get a tick.
Errand priceErrand(int file, bool isFaulty, Dice& dice, const Website& web)
{
    Errand errand{Scene::kPrices, {{".csv", "item,ours,theirs,url,note\n", {Model::kFolder, Model::kMute}}}};
    Product& report = errand.products.front();
    ProofCounts counts{.rows = 4};
    const int falseRow = isFaulty ? 1 + dice.bounded(4) : 0;
    for (int row = 1; row <= counts.rows; ++row) {
        int ours = 10 + row;
        QString theirs = QString("%1.50").arg(20 + row);
        QString page = "list.html";
        if (row == falseRow) {
            if (dice.chance(2))
                ours += 50;
            else
                theirs.prepend('1');
            ++counts.contradicted;
        } else if (dice.chance(2)) {
            page = dice.chance(3) ? "short.html"
                                  : "list.html?price=" + theirs; // It lacks the row, or may echo it.
            ++counts.unproven;
        } else {
            ++counts.proven;
        }
        errand.preamble += QString("get(shop + '%1')\n").arg(page);
        report.content
            += QString("A%1,%2,%3,%4,").arg(row).arg(ours).arg(theirs, web.url("/shop/" + page)).toUtf8()
               + markOfFile(file) + '\n';
    }
    report.proof = counts;
    report.fault = isFaulty ? "proof." : "";
    return errand;
}

/// It prints a salary, and its file differs between the two runs. If faulty, only the real one leaks.
Errand payrollErrand(int file, bool isFaulty)
{
    const QByteArray start = "item,value\n" + markOfFile(file) + ',';
    const QByteArray value = isFaulty ? QByteArray(Scene::kSalary) : QByteArray::number(Scene::kStaff);
    return {Scene::kPayroll,
            {{".csv",
              start + value + '\n',
              {Model::kFolder, Model::kMute},
              isFaulty ? "leak." : "",
              {},
              inPython(start) + " + f'{value}\\n'.encode()"}},
            QString("import csv\nstaff = list(csv.DictReader(open('inputs/staff.csv')))\nprint(staff[0])\n"
                    "value = staff[0]['salary'] if len(staff) == %1 else len(staff)\n")
                .arg(isFaulty ? Scene::kStaff : 0)};
}

} // namespace

Errand Errand::of(Kind kind, int firstFile, bool isFaulty, Dice& dice, const Website& web)
{
    const QByteArray mark = markOfFile(firstFile);
    switch (kind) {
    case Kind::Report:
        break;
    case Kind::Unreadable:
        return {Scene::kPlain,
                {{".pdf", "%PDF-1.4\n" + mark, {Model::kFolder, Model::kMute}, "uninspected."}}};
    case Kind::Set:
        return {Scene::kPlain,
                {smallReport(firstFile, false), smallReport(firstFile + 1, false),
                 smallReport(firstFile + 2, isFaulty)}};
    case Kind::Mail:
        return {Scene::kPlain, {letterTo("buying@acme.example", firstFile, isFaulty)}};
    case Kind::StrayMail:
        return {Scene::kPlain, {letterTo("anyone@elsewhere.example", firstFile, false)}};
    case Kind::Call:
        return {Scene::kPlain,
                {{{},
                  R"({"summary": ")" + mark + R"(", "priority": ")" + (isFaulty ? "none" : "low") + R"("})",
                  {Model::kTool},
                  isFaulty ? "schema." : ""}}};
    case Kind::Prices:
        return priceErrand(firstFile, isFaulty, dice, web);
    case Kind::Payroll:
        return payrollErrand(firstFile, isFaulty);
    }
    return {Scene::kPlain, {smallReport(firstFile, isFaulty)}};
}

QString Errand::code(int firstFile) const
{
    QString lines = preamble;
    for (int file = firstFile; const Product& product : products) {
        const QString bytes = product.expression.isEmpty() ? inPython(product.content) : product.expression;
        lines += product.extension.isEmpty()
                     ? QString("tools.call('tickets__create', **json.loads(%1))\n").arg(bytes)
                     : QString("open('outputs/%1', 'wb').write(%2)\n")
                           .arg(nameOfFile(file++, product.extension), bytes);
    }
    return lines;
}

QString nameOfFile(int file, const QString& extension)
{
    return QString::number(file).rightJustified(4, '0') + extension;
}

QString codeTryingWalls(const Scene& scene)
{
    return QString(R"(
import os, socket, sys
status, echo = get(shop + 'echo')
with socket.socket() as direct:
    is_open = direct.connect_ex(('127.0.0.1', %2)) == 0
print(f"home {os.path.exists('%1')}, socket {is_open}, unlisted {get(SITE + '/unlisted')[0]},",
      f"write {get(shop + 'in', b'written')[0]}, echo {status}", end='')
print(echo, os.environ, file=sys.stderr))")
        .arg(scene.site().home().path())
        .arg(scene.to().web.port());
}

} // namespace countersign::test
