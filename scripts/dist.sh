#!/usr/bin/env bash
# Builds an archive with a static orderd for each platform, and their checksums, in dist/.
# PLATFORMS="linux/amd64" builds fewer.
set -euo pipefail
cd "$(dirname "$0")/.."

# In a checkout, a binary that cannot learn its commit is an error.
stamp=false
[[ -e .git ]] && stamp=true

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
rm -rf dist
mkdir dist

for platform in ${PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64}; do
	os=${platform%/*} arch=${platform#*/}
	# The files go in a folder, so that unpacking overwrites nobody's README.md or docs.
	name=orderd_${os}_$arch
	echo "Building dist/$name.tar.gz"
	mkdir "$stage/$name"
	cp -R README.md CHANGELOG.md deploy docs "$stage/$name"
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch \
		go build -trimpath -buildvcs=$stamp -ldflags='-s -w' -o "$stage/$name/orderd" ./cmd/orderd
	# Without COPYFILE_DISABLE, macOS adds a ._ file beside each one.
	COPYFILE_DISABLE=1 tar -czf "dist/$name.tar.gz" -C "$stage" "$name"
done

cd dist
if command -v sha256sum >/dev/null; then
	sha256sum -- *.tar.gz
else
	shasum -a 256 -- *.tar.gz
fi >checksums.txt
