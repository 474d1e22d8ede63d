#!/usr/bin/env bash
# The real Stockfish, with a fault on the way in.
#
# FAULT        crash, or hang: drop every command from then on
# FAULT_AT     the fault comes at the first command that contains this text
# FAULT_ONCE   if set, only one engine has the fault
# FAULT_STATE  a folder; gets `pids`, a line for each engine, and `fired` after a fault

relay() {
    while IFS= read -r command; do
        if [[ $command == *"$FAULT_AT"* ]] &&
            { mkdir "$FAULT_STATE/fired" 2>/dev/null || [[ -z ${FAULT_ONCE:-} ]]; }; then
            [[ $FAULT == crash ]] && kill -KILL $$
            while read -r _; do :; done
            return
        fi
        printf '%s\n' "$command"
    done
}

echo $$ >>"$FAULT_STATE/pids"
PATH=$PATH:/usr/games
exec stockfish < <(relay)
