#pragma once

#include "inspect/table/RowStore.h"

#include <span>

namespace countersign {

/// A row with what it is sorted by.
struct Keyed {
    quint64 key = 0;
    RowNumber row = 0;
};

/// Equal rows keep their places.
void sortKeyed(std::span<Keyed> rows);

/// Bits that are in the same order as the numbers.
quint64 keyOfNumber(double number);

} // namespace countersign
