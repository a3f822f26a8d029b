#pragma once

#include <QStringList>

/// What the host and the inspector must agree on about the scanners' files.

namespace countersign {

constexpr const char* kClamScanPath = "/usr/bin/clamscan";

inline QStringList yaraFilePatterns()
{
    return {"*.yar", "*.yara"};
}

inline QStringList clamAvFilePatterns()
{
    return {"*.cvd", "*.cld", "*.cud", "*.hdb", "*.hsb", "*.mdb", "*.msb",
            "*.ndb", "*.ldb", "*.cdb", "*.fp",  "*.sfp", "*.ign2"};
}

} // namespace countersign
