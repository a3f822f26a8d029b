#pragma once

#include <QStringList>

namespace countersign {

/// "Hidden sheet" for hidden.sheet. A code that this version does not know is spelled out.
QString plainFinding(const QString& code);
/// The same for each, joined by commas.
QString plainFindings(const QStringList& codes);

/// "Excel workbook". A type that has no name here is given as it is.
QString plainType(const QString& mediaType);

/// "Supplier prices" for a name such as supplier_prices or supplier-prices.
QString plainName(const QString& name);

} // namespace countersign
