#pragma once

#include "client/Touch.h"
#include "support/Suite.h"

namespace countersign::test {

/// OpenSSH's own stand-in for a FIDO2 key. While this lives, it is plugged in for this process and its
/// children, and is touched as soon as it is asked.
class DummyKey {
public:
    DummyKey();
    ~DummyKey();
    Q_DISABLE_COPY_MOVE(DummyKey)

    /// Where packaging/test.sh unpacks it.
    static QString provider();

    /// A credential whose handle is in the home, like one from `makeSecurityKey`. Its signatures say that
    /// nobody touched the key.
    SecurityKey makeUntouched(const Home& home) const;
};

} // namespace countersign::test

#define NEEDS_DUMMY_KEY()                                                                                    \
    if (!QFile::exists(countersign::test::DummyKey::provider()))                                             \
    QSKIP("This needs OpenSSH's dummy security key, which packaging/test.sh unpacks.")
