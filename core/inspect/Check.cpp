#include "inspect/Check.h"

#include "base/Units.h"
#include "inspect/FileType.h"
#include "inspect/LeakCheck.h"
#include "inspect/RowIndex.h"
#include "inspect/SchemaCheck.h"
#include "inspect/Values.h"
#include "inspect/office/WorkbookCheck.h"

namespace countersign {
namespace {

class FileCheck {
public:
    FileCheck(const Source& file, const ContentRule& rule, const std::vector<Source>& inputs)
        : m_file(file)
        , m_rule(rule)
        , m_inputs(inputs)
        , m_leaks(gatherSensitiveValues(), m_findings)
    {
    }

    Result<Inspection> run()
    {
        m_inspection.checks << "size";
        if (m_file.size > m_rule.maxSize) {
            report("size.exceeded", QString("The file is %1, and the limit is %2.")
                                        .arg(describeSize(m_file.size), describeSize(m_rule.maxSize)));
        }
        if (const auto read = m_file.size > kMaxFileBytes ? tooLarge() : readContent(); !read) {
            const ErrorCode code = read.error().code;
            if (code != ErrorCode::InputInvalid && code != ErrorCode::LimitOutput)
                return Failure(read.error());
            report(code == ErrorCode::InputInvalid ? "uninspected.damaged" : "uninspected.limit",
                   read.error().message);
        }
        m_leaks.search(m_file.name.toStdString(), [] { return Finding{.where = "the file's name"}; });
        m_leaks.finish();
        m_inspection.findings = m_findings.finish();
        return m_inspection;
    }

private:
    static Result<> tooLarge()
    {
        return fail(ErrorCode::LimitOutput, "The file is too large to be checked.");
    }

    void report(const QString& code, const QString& message) { m_findings.addOfWholeFile(code, message); }

    SensitiveValues gatherSensitiveValues()
    {
        QStringList allowed;
        for (const ColumnRule& column : m_rule.columns)
            allowed << column.name << column.oneOf;
        auto values = SensitiveValues::gather(m_rule.guards, m_inputs, allowed);
        m_hasSensitiveValues = values && !m_rule.guards.empty();
        if (!values)
            report("uninspected.damaged",
                   "It was not searched for confidential values, as an input could not be read: "
                       + values.error().message);
        return std::move(values).value_or(SensitiveValues());
    }

    void searchForLeaks(const Record& record, qint64 row)
    {
        for (size_t column = 0; column < record.size(); ++column)
            m_leaks.search(record[column],
                           [&] { return Finding{.where = placeOf(record, column), .row = row}; });
    }

    Result<> readContent()
    {
        if (const auto book = TRY(Workbook::open(m_file)))
            return readWorkbook(*book);
        if (TRY(isEncryptedOfficeFile(m_file))) {
            report("uninspected.encrypted", "It needs a password, so nobody here can see what is in it.");
            return {};
        }
        const auto encoding = TRY(detectEncoding(m_file));
        const QByteArray start
            = TRY(encoding ? decodeBlock(m_file, *encoding, 0) : m_file.read(0, kChunkBytes));
        const QString otherType = encoding ? richerTextType(start) : sniffType(start);
        const QString namedType = typeByName(m_file.name);
        if (!encoding || !otherType.isEmpty()) {
            // libmagic calls some files with control characters text.
            const bool claimsText = otherType == kPlainText || isTableType(otherType);
            settleType(claimsText ? "application/octet-stream" : otherType);
            report("uninspected.unsupported",
                   QString("This version cannot look inside %1, only xlsx, CSV, TSV and plain text.")
                       .arg(m_inspection.mediaType));
            return encoding ? readText(*encoding) : Result<>();
        }
        if (namedType.isEmpty())
            report("uninspected.unsupported",
                   "Its name says that it is of a type that this version cannot check.");
        if (isTableType(namedType) || isTableType(m_rule.type) || !m_rule.columns.empty()
            || !m_rule.key.isEmpty())
            return readTable(*encoding);
        settleType(kPlainText);
        return readText(*encoding);
    }

    /// Tables and plain text count as one type: the same table may be saved with commas or with tabs.
    void settleType(const QString& type)
    {
        const auto family = [](const QString& t) { return isTableType(t) ? kPlainText : t; };
        m_inspection.mediaType = type;
        m_inspection.checks << "type";
        const QString namedType = typeByName(m_file.name);
        if (!m_rule.type.isEmpty() && family(m_rule.type) != family(type))
            report("type.mismatch",
                   QString("The content is %1, but the policy asks for %2.").arg(type, m_rule.type));
        else if (m_file.name.contains('.') && !namedType.isEmpty() && family(namedType) != family(type))
            report("type.mismatch", QString("The content is %1, but the name says %2.").arg(type, namedType));
    }

    Result<> readText(Encoding encoding)
    {
        m_inspection.savedAs = nameOf(encoding);
        return readBody({.name = m_file.name, .isText = true, .columns = {"Text"}, .width = 1}, {encoding},
                        {}, [this](const Record& line, qint64 row) {
                            m_leaks.searchLine(line.bytes(), [&] {
                                return Finding{.where = QString("line %1").arg(line.start().line),
                                               .row = row};
                            });
                        });
    }

    Result<> readTable(Encoding encoding)
    {
        const Layout layout = TRY(detectLayout(m_file, encoding, m_rule.wantedColumns()));
        settleType(layout.dialect.separator == '\t' ? kTsv : kCsv);
        m_inspection.savedAs = layout.describe();

        Table table{.name = m_file.name, .columns = layout.header.texts()};
        table.width = table.columns.size();
        for (const Record& title : layout.aboveHeader) {
            table.aboveHeader.push_back(title.texts());
            findFormulas(title, -1);
            searchForLeaks(title, -1);
        }
        findFormulas(layout.header, -1);
        searchForLeaks(layout.header, -1);

        SchemaCheck schema(layout, m_rule, m_inputs, m_findings);
        TRY(readBody(table, layout.dialect, layout.firstRow, [&](const Record& record, qint64 row) {
            schema.checkRow(record, row);
            findFormulas(record, row);
            searchForLeaks(record, row);
        }));
        schema.finish();
        noteTableChecks();
        return {};
    }

    Result<> readWorkbook(const Workbook& book)
    {
        settleType(book.mediaType);
        if (typeByName(m_file.name).isEmpty())
            report("type.mismatch", "This is a workbook, but its name does not end in .xlsx or .xlsm.");
        const CheckContext context{m_rule, m_inputs, m_inspection, m_findings, m_leaks};
        TRY(checkSheets(book, context));
        TRY(checkParts(book, context));
        noteLeakChecks();
        noteTableChecks();
        m_inspection.checks << "hidden" << "link" << "active.macro";
        return {};
    }

    void noteLeakChecks()
    {
        m_inspection.checks << "leak.secret";
        if (m_hasSensitiveValues)
            m_inspection.checks << "leak.confidential";
    }

    void noteTableChecks()
    {

        if (!m_rule.columns.empty())
            m_inspection.checks << "schema.columns" << "schema.value";
        if (!m_rule.key.isEmpty())
            m_inspection.checks << "schema.key";
        if (std::ranges::any_of(m_rule.columns,
                                [](const ColumnRule& column) { return !column.from.isEmpty(); }))
            m_inspection.checks << "schema.source";
        m_inspection.checks << "active.formula";
    }

    /// Counts and indexes the rows. Those before a fault are kept, so that they can still be shown.
    template <class Visit>
    Result<> readBody(Table table, Dialect dialect, Position from, Visit visit)
    {
        RowIndex index(m_file, dialect);
        RecordReader reader(m_file, dialect, from);
        const auto outcome = forEachRecord(reader, [&](const Record& record) -> Result<> {
            index.note(table.rowCount, record.start());
            table.width = std::max(table.width, static_cast<qint64>(record.extent()));

            visit(record, table.rowCount++);
            return {};
        });
        m_inspection.tables.push_back(std::move(table));
        m_inspection.index = index.toJson();
        if (outcome)
            noteLeakChecks();
        return outcome;
    }

    void findFormulas(const Record& record, qint64 row)
    {
        for (size_t column = 0; column < record.size(); ++column) {
            if (isFormula(record[column]))
                m_findings.add("active.formula", [&] {
                    return Finding{.where = placeOf(record, column),
                                   .message = "A spreadsheet would run this as a formula.",
                                   .excerpt = toQString(record[column]),
                                   .row = row};
                });
        }
    }

    const Source& m_file;
    const ContentRule& m_rule;
    const std::vector<Source>& m_inputs;
    Inspection m_inspection;
    FindingList m_findings;
    bool m_hasSensitiveValues = false;
    LeakCheck m_leaks;
};

} // namespace

Result<Inspection> checkFile(const Source& file, const ContentRule& rule, const std::vector<Source>& inputs)
{
    return FileCheck(file, rule, inputs).run();
}

} // namespace countersign
