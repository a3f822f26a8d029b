#pragma once

#include "platform/File.h"

#include <vector>

namespace countersign {

/// One message, with up to three open files in it.
Result<> sendDescriptors(const File& socket, const std::vector<int>& descriptors, QByteArray content = {});
/// Waits for such a message. There are none once the other end has closed.
std::vector<File> receiveDescriptors(const File& socket);

} // namespace countersign
