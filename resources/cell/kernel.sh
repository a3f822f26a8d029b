# shellcheck shell=bash
# A session's shell. Its variables, functions and working folder last from job to job. See Kernel in cell_session.py.

BASH_ARGV0=bash
__job=0 __status=0
# An interrupt leaves the job's own loops, and goes on with the one below.
trap '__status=130; continue 1000' INT
while
    builtin printf '{"job": %d, "code": %d}\n' "$__job" "$__status" >&3
    IFS= builtin read -r -d '' -u 3 __job && IFS= builtin read -r -d '' -u 3 __code
do
    __status=0
    eval "$__code" 3>&-
    __status=$?
done
