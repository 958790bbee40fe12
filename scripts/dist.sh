#!/usr/bin/env bash
# Builds an archive with a static orderd for each platform, and their checksums, in dist/.
set -euo pipefail
cd "$(dirname "$0")/.."

# In a checkout, a binary that cannot learn its commit is an error.
stamp=false
[[ -e .git ]] && stamp=true

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cp README.md "$stage"
rm -rf dist
mkdir dist

for os in linux darwin; do
	for arch in amd64 arm64; do
		archive=dist/orderd_${os}_$arch.tar.gz
		echo "Building $archive"
		CGO_ENABLED=0 GOOS=$os GOARCH=$arch \
			go build -trimpath -buildvcs=$stamp -ldflags='-s -w' -o "$stage/orderd" ./cmd/orderd
		tar -czf "$archive" -C "$stage" orderd README.md
	done
done

cd dist
if command -v sha256sum >/dev/null; then
	sha256sum -- *.tar.gz
else
	shasum -a 256 -- *.tar.gz
fi >checksums.txt
