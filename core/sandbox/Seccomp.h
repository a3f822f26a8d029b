#pragma once

#include "sandbox/Cell.h"

namespace countersign {

/// The filter for every cell, compiled to BPF. It allows what ordinary programs need and nothing else.
Result<File> compileSeccompFilter(Guest guest, Isolation isolation);

} // namespace countersign
