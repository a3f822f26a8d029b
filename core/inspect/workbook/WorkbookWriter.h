#pragma once

#include "inspect/workbook/Sheet.h"

#include <memory>

namespace countersign {

struct PlainCell {
    QString text; ///< As a SheetRow has it.
    ValueKind kind = ValueKind::Text;
};

/// Takes sheets of plain values.
class SheetWriter {
public:
    virtual ~SheetWriter() = default;
    /// Widths are in characters.
    virtual void startSheet(const QString& name, const std::vector<qsizetype>& widths) = 0;
    virtual void addRow(qint64 number, const std::vector<PlainCell>& cells) = 0;
    virtual void endSheet() = 0;
};

/// Makes a workbook of values alone. It has no way to write a formula, so text stays text whatever it begins
/// with.
class WorkbookWriter : public SheetWriter {
public:
    /// The names and bytes of its zip's members.
    virtual std::vector<std::pair<QByteArray, QByteArray>> finish() = 0;
};

std::unique_ptr<WorkbookWriter> makeXlsxWriter(const QString& mediaType);
std::unique_ptr<WorkbookWriter> makeOdsWriter();

/// A date, time or duration in days, from the start of 1900 as spreadsheets count. None if it is not one.
std::optional<double> daysOf(const PlainCell& cell);
/// For an element's text or an attribute. What XML cannot carry becomes U+FFFD.
QByteArray escapedXml(QString text);

} // namespace countersign
