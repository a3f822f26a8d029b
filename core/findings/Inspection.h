#pragma once

#include "base/Codec.h"
#include "findings/Finding.h"
#include "findings/Standing.h"

#include <QMap>

namespace countersign {

using Rows = std::vector<QStringList>;

/// The outline of a table. Its rows are fetched a page at a time.
struct Table {
    QString name;
    bool isText = false; ///< Plain text, shown as one column of lines.
    bool isHidden = false;
    Rows aboveHeader;
    QStringList columns;
    qint64 width = 0; ///< The longest record, which may be longer than the header.
    qint64 rowCount = 0;
    std::vector<qint64> hiddenColumns;

    /// A line for each row above the header.
    QStringList titles() const;
    QJsonObject toJson() const;
    static Table fromJson(const QJsonObject& json);
};

/// The one that a rule describes, or -1.
qint64 mainTableOf(const std::vector<Table>& tables);

struct PageRequest {
    qint64 first = 0;
    qint64 count = 0;
    qint64 table = 0;

    void advance(qint64 fetched)
    {
        first += fetched;
        count -= fetched;
    }
    QJsonObject toJson() const { return {{"first", first}, {"count", count}, {"table", table}}; }
    static PageRequest fromJson(const QJsonObject& json);
};

enum class RowMark : std::uint8_t { None, Unresolved, Contradiction, Added, Removed, Changed, Unproven };

constexpr auto namesOf(RowMark)
{
    return std::array{"none", "unresolved", "contradiction", "added", "removed", "changed", "unproven"};
}

/// What a row has besides its values.
struct RowNote {
    qint64 number = 0;
    bool isHidden = false;
    QMap<int, QString> cells; ///< The formulas behind its values, by column.
    QList<int> unseen; ///< The columns whose values a spreadsheet would not show.
    QMap<int, QString>
        shown; ///< Its values as their formats show them, where that is not as they are stored.
    QList<int> disguised; ///< The columns in which what is shown is materially another value.

    // Only in the answer to a query.
    qint64 row = -1; ///< In the file, from 0. A row that was removed has none.
    RowMark mark = RowMark::None;
    QMap<int, QString> before; ///< What its changed cells held, by column.
    std::optional<RowStanding> standing; ///< Where only the rows to decide were asked for.

    QJsonObject toJson() const;
    static RowNote fromJson(const QJsonObject& json);
};

struct Page {
    Rows rows;
    std::vector<RowNote> notes; ///< One for each row of a sheet. Other files have none.

    /// Asks for one page after another, until it has all that was requested or the table ends.
    static Result<Page> collect(PageRequest request,
                                const std::function<Result<Page>(const PageRequest&)>& fetch);
    QJsonObject toJson() const;
    static Page fromJson(const QJsonObject& json);
};

constexpr qint64 kMaxMembers = 10'000;

/// A file inside another: an archive's member, an attachment, or a picture in a document.
struct Member {
    static constexpr qsizetype kMaxNameChars = 200;

    QString name;
    qint64 parent = -1; ///< An earlier member, or -1 for the file itself.
    qint64 size = 0;
    QString mediaType; ///< Empty if it could not be unpacked.

    QJsonObject toJson() const;
    static Member fromJson(const QJsonObject& json);
};

/// How far a check has got.
struct Progress {
    QString doing;
    qint64 done = 0;
    qint64 total = 0; ///< 0 if it is not known.

    /// -1 if it is not known.
    int percent() const;
    /// "Checking its pages, 40%".
    QString describe() const;
    QJsonObject toJson() const { return {{"doing", doing}, {"done", done}, {"total", total}}; }
    static Progress fromJson(const QJsonObject& json);
};

/// Whom a mail names.
struct MailEnvelope {
    QStringList senders; ///< In From and Sender.
    QStringList recipients; ///< In To and Cc.
    QString fault; ///< Why its bytes cannot be sent as they stand, if they cannot.
};
DESCRIBE(MailEnvelope, senders, recipients, fault)

/// What the inspector says of a file. It comes from a cell, so everything in it is untrusted text.
struct Inspection {
    QString mediaType = "application/octet-stream";
    QString savedAs; ///< Encoding and separator, in words.
    QStringList checks; ///< The families of finding codes that were looked for in the whole file.
    Findings findings;
    std::vector<Table> tables;
    QJsonObject index; ///< Lets a later inspector find a row at once. Nobody else reads it.
    qint64 lineCount = 0; ///< Of its text, which is fetched a page at a time.
    bool isSource = false; ///< The text is the file itself, and not a document's words.
    qint64 pageCount = 0; ///< Those that can be drawn.
    std::vector<Member> members; ///< At every depth, each after its parent.
    QStringList notes; ///< What the checks could not tell, in sentences.
    std::optional<ProofCounts> proof; ///< Where there is something to prove.
    std::vector<ProvenField> provenFields;
    std::optional<MailEnvelope> mail;
    bool fitsInForm = false; ///< It is a JSON object that could be sent as a web form's fields.

    /// Of a file whose inspector did not finish.
    static Inspection cutShortBy(const Error& error);

    bool isOneTableOfText() const { return tables.size() == 1 && tables.front().isText; }

    /// Which member of the file, which member of that one, and so on, lead to `member`.
    std::vector<qint64> pathTo(qint64 member) const;
    /// "Scanned with YARA. ClamAV did not run."
    QString describeScan() const;
    /// What may be kept once the file is erased.
    Inspection withoutContent() const;
    /// What a preview needs: its type, tables, lines, pages and members.
    QJsonObject outline() const;

    QJsonObject toJson() const;
    static Inspection fromJson(const QJsonObject& json);
};

} // namespace countersign
