#pragma once

#include "platform/File.h"

#include <sys/socket.h>

#include <vector>

namespace countersign {

struct SocketPair {
    File ours;
    File theirs;
};

Result<SocketPair> socketPair(int type = SOCK_STREAM);

constexpr size_t kMaxDescriptors = 64;

/// One message, with open files in it.
Result<> sendDescriptors(const File& socket, const std::vector<int>& descriptors, QByteArray content = {});
/// Waits for such a message. There are none once the other end has closed. No more than `most` are taken,
/// give or take one for alignment.
std::vector<File> receiveDescriptors(const File& socket, size_t most = 3);

} // namespace countersign
