#include "platform/Descriptors.h"

#include <unistd.h>

#include <array>
#include <cstring>

namespace countersign {

namespace {

struct DescriptorMessage {
    char byte = 0;
    iovec data{&byte, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(kMaxDescriptors * sizeof(int))> control{};
    msghdr header{
        .msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

} // namespace

Result<SocketPair> socketPair(int type)
{
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends.data()) != 0)
        return failWithErrno(ErrorCode::Internal, "Cannot make a socket");
    return SocketPair{File(ends[0]), File(ends[1])};
}

Result<> sendDescriptors(const File& socket, const std::vector<int>& descriptors, QByteArray content)
{
    if (descriptors.size() > kMaxDescriptors)
        return fail(ErrorCode::Internal, "Cannot hand so many files to another process.");
    const size_t bytes = descriptors.size() * sizeof(int);
    DescriptorMessage message;
    if (!content.isEmpty())
        message.data = {content.data(), static_cast<size_t>(content.size())};
    cmsghdr* rights = CMSG_FIRSTHDR(&message.header);
    *rights = {.cmsg_len = CMSG_LEN(bytes), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    std::copy_n(reinterpret_cast<const unsigned char*>(descriptors.data()), bytes, CMSG_DATA(rights));
    message.header.msg_controllen = CMSG_SPACE(bytes);
    if (TEMP_FAILURE_RETRY(::sendmsg(socket.descriptor(), &message.header, MSG_NOSIGNAL)) < 0)
        return failWithErrno(ErrorCode::Internal, "Cannot hand files to another process");
    return {};
}

std::vector<File> receiveDescriptors(const File& socket, size_t most)
{
    DescriptorMessage message;
    message.header.msg_controllen = CMSG_SPACE(std::min(most, kMaxDescriptors) * sizeof(int));
    if (TEMP_FAILURE_RETRY(::recvmsg(socket.descriptor(), &message.header, MSG_CMSG_CLOEXEC)) <= 0)
        return {};
    const cmsghdr* rights = CMSG_FIRSTHDR(&message.header);
    std::vector<int> descriptors(rights ? (rights->cmsg_len - CMSG_LEN(0)) / sizeof(int) : 0);
    if (rights)
        std::memcpy(descriptors.data(), CMSG_DATA(rights), descriptors.size() * sizeof(int));
    return {descriptors.begin(), descriptors.end()};
}

} // namespace countersign
