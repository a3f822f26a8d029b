# shellcheck shell=bash
# A session's shell. Its variables, functions and working folder last from job to job. See Kernel in cell_session.py.

__job=0 __status=0
exec 8>&1 9>&2
# An interrupt leaves the job's own loops, and goes on with the one below.
trap '__status=130; continue 1000' INT
while
    # A job's options and redirections end with it, as a script's do.
    { set +eux +o pipefail; } 2>/dev/null
    builtin printf '{"job": %d, "code": %d}\n' "$__job" "$__status" >&3
    IFS= builtin read -r -d '' -u 3 __job && IFS= builtin read -r -d '' -u 3 __code
do
    __status=0
    eval "$__code" >&8 2>&9 3>&- 8>&- 9>&-
    { __status=$?; } 2>/dev/null
done
