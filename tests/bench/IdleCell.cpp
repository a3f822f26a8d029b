// Stands in for kubectl, a Pod and its cell, at next to no cost. Every job ends at once. See CarryBench.cpp.

#include <arpa/inet.h>
#include <nlohmann/json.hpp>

#include <array>
#include <iostream>

namespace {

void say(const nlohmann::json& header)
{
    const std::string text = header.dump();
    const std::array lengths{htonl(static_cast<std::uint32_t>(text.size())), 0U};
    std::cout.write(reinterpret_cast<const char*>(lengths.data()), sizeof lengths) << text << std::flush;
}

} // namespace

int main(int argc, char** argv)
try {
    constexpr int kVerb = 5;
    if (argc <= kVerb || std::string_view(argv[kVerb]) != "exec")
        return 0;
    say({{"op", "host.hello"}});
    for (std::array<std::uint32_t, 2> lengths{};
         std::cin.read(reinterpret_cast<char*>(lengths.data()), sizeof lengths);) {
        std::string frame(size_t{ntohl(lengths[0])} + ntohl(lengths[1]), '\0');
        std::cin.read(frame.data(), std::ssize(frame));
        const auto order = nlohmann::json::parse(frame.substr(0, ntohl(lengths[0])));
        const std::string op = order.value("op", "");
        if (op.empty() || op == "host.start" || op == "host.ping")
            say({{"op", op.empty() ? "host.hello" : op == "host.start" ? "ready" : "host.pong"}});
        if (op == "order")
            say({{"op", "reply"}, {"id", order["id"]}, {"code", 0}});
        if (op == "stop") {
            say({{"op", "exit"}, {"code", order["code"]}});
            say({{"op", "done"}});
        }
    }
    return 0;
} catch (const std::exception&) {
    return 1;
}
