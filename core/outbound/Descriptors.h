#pragma once

#include "base/File.h"

#include <vector>

namespace countersign {

/// One message, with one or two open files in it.
Result<> sendDescriptors(const File& socket, const std::vector<int>& descriptors);
/// Waits for such a message. There are none once the other end has closed.
std::vector<File> receiveDescriptors(const File& socket);

} // namespace countersign
