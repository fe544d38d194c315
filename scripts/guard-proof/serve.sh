#!/bin/bash
# Runs beside a rig's run.sh. Sets the rig up without playing anything, then runs each command from standard input
# inside its namespaces. Commands end with a NUL. So do the two parts of an answer: the output, then the exit status.
RIG_ONLY=nothing
. <(sed '/^later /,$d' "$(dirname "$0")/run.sh")

# The rig's `go` calls this. Codex must be made to trust the hook as a user would, so the flag that skips that is dropped.
play() {
  local scenario=$1 word words=()
  shift
  for word; do [ "$word" = --dangerously-bypass-hook-trust ] || words+=("$word"); done
  agent "${words[@]}" ${LAST_FLAGS:-} >"$OUT/stdout-$scenario.jsonl" 2>"$OUT/stderr-$scenario.txt"
}

while IFS= read -r -d '' command; do
  (eval "$command") </dev/null
  printf '\0%s\0' $?
done
