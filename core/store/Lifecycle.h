#pragma once

#include "store/Records.h"

namespace countersign {

/// What can happen to an artifact. Lifecycle.cpp says from where, and to where.
enum class ArtifactMove : std::uint8_t {
    Pass,
    Quarantine,
    Release,
    ReleaseToCheck,
    Recheck,
    Pause,
    Resume,
    Approve,
    Unapprove,
    Return,
    Reject,
    Supersede,
    Settle, ///< A copy of it has been sent.
    SetAside, ///< A rehearsal's file has been checked. It never waits for anyone.
    Erase,
};

/// A state, told apart from the quarantine that only a pause imposes.
struct Stage {
    ArtifactState state = ArtifactState::Checking;
    bool isPaused = false;

    static Stage of(const ArtifactRecord& artifact) { return {artifact.state, artifact.isPaused}; }
    bool awaitsApproval() const { return state == ArtifactState::Candidate || isPaused; }
    bool operator==(const Stage&) const = default;
};

constexpr Stage kCandidate{ArtifactState::Candidate};
constexpr Stage kPaused{ArtifactState::Quarantined, true};

struct ArtifactTransition {
    std::vector<Stage> from;
    Stage to;

    bool startsAt(Stage stage) const { return std::ranges::find(from, stage) != from.end(); }
};

const ArtifactTransition& transitionOf(ArtifactMove move);
bool mayMove(DeliveryState from, DeliveryState to);

} // namespace countersign
