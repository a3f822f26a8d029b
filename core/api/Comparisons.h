#pragma once

#include "api/Tasks.h"
#include "comparison/Comparison.h"

namespace countersign {

// Comparisons that need no code, and the samples from which their columns are chosen.

/// Of the file that was uploaded for it, or of the policy's source.
struct SampleInput : UnderPolicy {
    static constexpr const char* kName = "input.sample";
    using Reply = TableSamples;
    QString input;
    QString encoding;
};
DESCRIBE_DERIVED(SampleInput, UnderPolicy, input, encoding)

/// Starts a task that prints the TableSamples of a page.
struct SamplePage : UnderPolicy {
    static constexpr const char* kName = "page.sample";
    using Reply = TaskTicket;
    QString url;
};
DESCRIBE_DERIVED(SamplePage, UnderPolicy, url)

struct ReadSample {
    static constexpr const char* kName = "sample.read";
    using Reply = TableSamples;
};
DESCRIBE(ReadSample)

struct RunComparison {
    static constexpr const char* kName = "comparison.run";
    using Reply = TaskTicket;
    Comparison settings;
    ArtifactId supersedes;
    QString name; ///< If this is a run of one that the caller has saved.
    QString title;
};
DESCRIBE(RunComparison, settings, supersedes, name, title)

struct SavedComparison {
    QString id;
    QString name;
    QString policy;
    Comparison settings;
    // In words, and empty unless it is scheduled.
    QString every;
    QString next;
    TaskId lastTask;
    QString problem; ///< Why its last scheduled run did not start, if it did not.
};
DESCRIBE(SavedComparison, id, name, policy, settings, every, next, lastTask, problem)

/// Replaces the caller's earlier one of that name.
struct SaveComparison {
    static constexpr const char* kName = "comparison.save";
    using Reply = SavedComparison;
    QString name;
    Comparison settings;
};
DESCRIBE(SaveComparison, name, settings)

struct ScheduleComparison {
    static constexpr const char* kName = "comparison.timing";
    using Reply = SavedComparison;
    QString name;
    Duration every{}; ///< With zero, it no longer runs by itself.
    Duration first{};
};
DESCRIBE(ScheduleComparison, name, every, first)

struct RemoveComparison {
    static constexpr const char* kName = "comparison.remove";
    using Reply = SavedComparison;
    QString name;
};
DESCRIBE(RemoveComparison, name)

struct GetComparison {
    static constexpr const char* kName = "comparison.get";
    using Reply = SavedComparison;
    QString name;
};
DESCRIBE(GetComparison, name)

struct ListComparisons {
    static constexpr const char* kName = "comparison.list";
    using Reply = ListPage<SavedComparison>;
};
DESCRIBE(ListComparisons)

} // namespace countersign
