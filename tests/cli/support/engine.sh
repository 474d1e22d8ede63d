#!/usr/bin/env bash
# The real Stockfish, with a fault on the way in or out.
#
# REAL_ENGINE  the path of that Stockfish
# FAULT        crash; hang: drop every command from then on; nonsense: answer them with rubbish;
#              or upgrade: give FAULT_AT as the engine's name
# FAULT_AT     the fault comes at the first command that contains this text
# FAULT_ONCE   if set, only one engine has the fault
# FAULT_STATE  a folder; gets `pids`, a line for each engine, and `fired` after a fault

relay() {
    while IFS= read -r command; do
        if [[ $command == *"$FAULT_AT"* ]] &&
            { mkdir "$FAULT_STATE/fired" 2>/dev/null || [[ -z ${FAULT_ONCE:-} ]]; }; then
            [[ $FAULT == crash ]] && kill -KILL $$ && return
            while read -r _; do
                [[ $FAULT == nonsense ]] &&
                    printf '\377\376\ninfo depth 9 score cp 77 pv a1a1 h9\nbestmove a1h8\n' >&3
            done
            return
        fi
        printf '%s\n' "$command"
    done
}

rename() {
    while IFS= read -r answer; do
        [[ $answer == "id name "* ]] && answer="id name $FAULT_AT"
        printf '%s\n' "$answer"
    done
}

echo $$ >>"$FAULT_STATE/pids"
exec 3>&1
[[ $FAULT == upgrade ]] && exec "$REAL_ENGINE" > >(rename)
exec "$REAL_ENGINE" < <(relay)
