#pragma once

#include "platform/File.h"
#include "store/Database.h"

namespace countersign {

/// Writes a database as it stands at one moment, with no need of room on its disk. Each line is JSON: first
/// the schema's version, and then for each row its table's name and an object. Call it inside a transaction.
void dumpDatabase(const Database& database, const ChunkSink& output);

/// Makes a new database of such a dump, at the version that it had.
void loadDatabase(const QString& dumpPath, const QString& databasePath);

} // namespace countersign
