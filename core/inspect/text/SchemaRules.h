#pragma once

#include <QStringList>

#include <functional>
#include <string_view>

namespace countersign::json_schema {

/// Is told the steps to a value that is at fault, and why it is.
using Complain = std::function<void(const QStringList& steps, const QString& why)>;

/// Complains of each way in which a document breaks a schema, of any draft from 4 to 2020-12. Throws a
/// `std::exception` if some part of the schema that the document meets cannot be applied.
void applyTo(std::string_view document, std::string_view schema, const Complain& complain);

} // namespace countersign::json_schema
