#!/bin/sh
# Usage: run.sh ORDERD [FLAG...]
#
# Runs the storefront with the flags, beside that orderd binary, which keeps everything in memory and stops with it.
set -eu
orderd=$1
shift
address=${ORDERD_LISTEN:-127.0.0.1:8091}
scratch=$(mktemp -d)
keys=$scratch/keys.yaml

# env -i keeps the settings of a real shop away from this one.
ORDERD_API_KEY=$(env -i "$orderd" key new --keys-file "$keys" --tenant drop)
ORDERD_PUBLIC_KEY=$(env -i "$orderd" key new --keys-file "$keys" --tenant drop --public)
export ORDERD_API_KEY ORDERD_PUBLIC_KEY ORDERD_URL="http://$address"
env -i "$orderd" serve --backend memory --keys-file "$keys" --listen "$address" --log-level warn &
server=$!
trap 'rm -rf "$scratch"; kill "$server" 2>/dev/null' EXIT
trap exit INT TERM

go -C "$(dirname "$0")" build -o "$scratch/drop" .
"$scratch/drop" "$@"
