#!/usr/bin/env bash
# The engine GATED_ENGINE, behind a gate. At a command that contains GATE_AT, the gate makes the
# file `waiting` in the current folder, and holds the command until a test deletes that file.

relay() {
    while IFS= read -r command; do
        if [[ $command == *"$GATE_AT"* ]] && mkdir passed 2>/dev/null; then
            touch waiting
            while [[ -e waiting ]]; do sleep 0.05; done
        fi
        printf '%s\n' "$command"
    done
}

exec "$GATED_ENGINE" < <(relay)
