#!/bin/bash
# Fuzzes each parser under the sanitizers: [JOBS=N] tests/fuzz/run.sh [SECONDS [TARGET...]]
# Each target gets that many seconds of processor time in all on this build, so a run can be stopped and taken up again.
# The corpus grows in build/fuzz/corpus. What fails is left in build/fuzz/findings, beside each target's log.
set -euo pipefail
cd "$(dirname "$0")/../.."
source packaging/prepare.sh

seconds=${1:-600}
jobs=${JOBS:-$(nproc)}
[[ $seconds =~ ^[1-9][0-9]*$ && $jobs =~ ^[1-9][0-9]*$ ]] || die "Usage: [JOBS=N] tests/fuzz/run.sh [SECONDS [TARGET...]]"
install_missing "${TEST_PACKAGES[@]}" clang-19 libclang-rt-19-dev llvm-19
OMP_NUM_THREADS=$jobs build fuzz fuzz # nproc goes by this.
work=$PWD/build/fuzz

if [[ ! -d $work/samples ]]; then
    build release core-tests
    mkdir -p "$work/some-samples"
    SAMPLES=$work/some-samples ctest --preset release --parallel "$jobs" \
        -R '^(Archives|Characters|Checks|Documents|Drawing|Frames|Leaks|Mail|Markup|OrdinaryFiles|OtherWorkbooks|Pictures|Redaction|Tables|TextFormats|Workbook)Test'
    mv "$work/some-samples" "$work/samples"
fi

export LSAN_OPTIONS=suppressions=$PWD/tests/support/leaks.supp:print_suppressions=0
known=$("$work/bin/fuzz" --sow "$work/corpus" "$work/samples")
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets <<<"$known"
for target in "${targets[@]}"; do
    grep --quiet --line-regexp --fixed-strings -- "$target" <<<"$known" || die "There is no target $target."
done
spent=$work/spent/$(cksum <"$work/bin/fuzz" | cut -d ' ' -f 1)
mkdir -p "$spent" "$work/findings"

# Gives one target what is left of its time, and prints its line.
fuzz() {
    local target=$1 log=$work/findings/$1.log had=0 runs=0 edges=0
    [[ ! -f $spent/$target ]] || read -r had runs edges <"$spent/$target"
    if ((had < seconds)); then
        # The time is limited by the kernel, and libFuzzer's own limits, which go by the clock, are set out of the way.
        if ! prlimit --cpu=$((seconds - had)): "$work/bin/fuzz" "--$target" -max_len=65536 -rss_limit_mb=4096 \
            -detect_leaks=0 -timeout=3600 -report_slow_units=3600 -entropic_scale_per_exec_time=1 -print_final_stats=1 \
            -artifact_prefix="$work/findings/$target-" "$work/corpus/$target" >"$log" 2>&1; then
            printf '%-14s FAILED %s\n' "$target" "$(grep --text -E '^SUMMARY|does not hold' "$log" | head -1)"
            return 1
        fi
        had=$seconds
        runs=$((runs + $(sed -n 's/^stat::number_of_executed_units: //p' "$log")))
        edges=$(grep --text --only-matching ' cov: [0-9]*' "$log" | tail -1 | tr -dc 0-9)
        echo "$had $runs $edges" >"$spent/$target"
    fi
    printf '%-14s clean  %5d s %7d runs a second %6d edges\n' "$target" "$had" $((runs / had)) "$edges"
}

export -f fuzz
export work spent seconds
# shellcheck disable=SC2016 # The inner shell expands it.
printf '%s\n' "${targets[@]}" | xargs --max-procs="$jobs" --max-args=1 bash -c 'fuzz "$1"' fuzz
