#pragma once

#include "inspect/ReaderContext.h"

namespace countersign {

/// Among an inspection's checks, once a schema has been applied.
constexpr const char* kSchemaCheck = "schema.value";

/// Holds a document to its rule's JSON Schema, if that has one. Whatever of the schema cannot be applied is a
/// finding too. With or without one, it is noted if the document is not strictly JSON.
void checkAgainstSchema(const QByteArray& json, ReaderContext& context);

} // namespace countersign
