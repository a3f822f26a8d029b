#pragma once

#include "store/Database.h"

namespace countersign {

/// One script for each version of the schema, oldest first. A released script is never edited.
const QStringList& schemaMigrations();

/// Runs the scripts that the database lacks, each whole or not at all. A newer database is refused.
void migrate(Database& database, const QStringList& migrations);

/// The part of a migration that SQL cannot do: folding the stored names as searches now fold their words.
void foldNamesIfDue(Database& database);

} // namespace countersign
