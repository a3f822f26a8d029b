#pragma once

#include "executor/server/Request.h"

#include <variant>

namespace countersign {

/// Who may make a request without logging in.
enum class Guests : std::uint8_t {
    None,
    Owner, ///< Whoever can reach the local socket: the user who owns the home.
    Anyone,
};
enum class Refusals : std::uint8_t { Unlogged, Logged };

struct RequestRule {
    using Answers = Reply (*)(const Request&);
    using AnswersLater = Result<> (*)(const Request&, const Respond&);

    const char* op;
    std::vector<Role> roles;
    std::variant<Answers, AnswersLater> handler;
    Refusals refusals = Refusals::Unlogged;
    Guests guests = Guests::None;
};

const std::vector<RequestRule>& requestTable();

/// The one way in. Checks the frame against the table of requests, then calls `respond` exactly once, now
/// or later. `step` takes the handler's place, for a request that is taken up again after slow work.
void serveRequest(Executor& executor, Peer& peer, const Frame& frame, const Respond& respond,
                  const std::function<Result<>(const Request&)>& step = {});

} // namespace countersign
