#pragma once

#include "inspect/Source.h"

#include <memory>

namespace countersign {

constexpr const char* kHasMacros = "It has macros or controls, which run as a program.";

/// The container of Office's old formats, and of its encrypted files.
class CompoundFile {
public:
    static Result<CompoundFile> open(const Source& source);

    /// Whether it has a stream or folder of this name at its top.
    bool has(const char* name) const;
    bool hasMacros() const;
    /// Whether it is a doc or ppt file that needs a password.
    bool isEncrypted() const;
    Result<QByteArray> read(const char* name) const;

private:
    std::shared_ptr<void> child(const char* name) const;

    QByteArray m_bytes;
    std::shared_ptr<void> m_root;
};

} // namespace countersign
