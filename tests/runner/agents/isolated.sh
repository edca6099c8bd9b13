#!/bin/sh
# Runs a command with no network but loopback, so that an agent program can reach only the mock model.
set -eu
for flags in --net "--map-root-user --net"; do
    if unshare $flags ip link set lo up 2>/dev/null; then
        exec unshare $flags sh -c 'ip link set lo up && exec "$@"' sh "$@"
    fi
done
echo "isolated.sh: cannot make a network namespace; this needs Linux, with unshare (util-linux) and ip (iproute2)" >&2
exit 2
