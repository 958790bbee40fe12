#!/usr/bin/env bash
# Usage: install-tools.sh FOLDER [redis|mysql|postgres|pgbouncer|etcd|promtool|jq|chromium|node]...
#
# Installs into FOLDER, an absolute path, each named program that is not on
# PATH. It needs no root, starts no service and installs no system package.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=$1
shift
PATH=$PATH:$tools/bin:$tools/servers/bin

have() { command -v "$1" >/dev/null; }

# give_up WHAT [REMEDY]
give_up() {
	echo "Could not install $1. ${2:-Put it on PATH, or install micromamba} and try again." >&2
	exit 1
}

# from_conda PACKAGE
from_conda() {
	have micromamba || return
	echo "Installing $1 from conda-forge into $tools"
	local verb=create
	[[ -d $tools/servers/conda-meta ]] && verb=install
	micromamba "$verb" --yes --quiet --prefix "$tools/servers" --override-channels --channel conda-forge "$1"
}

# private_apt keeps its own package lists, so that updating them takes no root.
private_apt() {
	apt-get -qq -o Dir::State::Lists="$tools/apt/lists" -o Dir::Cache="$tools/apt/cache" \
		-o Debug::NoLocking=true -o APT::Sandbox::User="$(id -un)" "$@"
}

# from_debian PACKAGE... unpacks them, and those of their dependencies that the system lacks.
from_debian() {
	have apt-get || return
	echo "Unpacking Debian's $1 into $tools"
	local archives=$tools/apt/cache/archives deb
	rm -rf "$archives"
	mkdir -p "$tools/apt/lists/partial" "$archives/partial" "$tools/debian" || return
	private_apt update || return
	private_apt install --download-only --reinstall --no-install-recommends "$@" || return
	for deb in "$archives"/*.deb; do
		dpkg -x "$deb" "$tools/debian" || return
	done
	rm -rf "$archives"
}

# expose PATH [ARGUMENT] writes a launcher for an unpacked program, which finds
# neither its libraries nor its data files by itself.
expose() {
	local program=$tools/debian/$1 launcher=$tools/bin/${1##*/} libraries
	[[ -x $program ]] || return
	local system
	system=lib/$(uname -m)-linux-gnu
	libraries=$tools/debian/usr/$system:$tools/debian/$system:$tools/debian/usr/$system/pulseaudio
	mkdir -p "$tools/bin"
	cat >"$launcher" <<-LAUNCHER
		#!/bin/sh
		FONTCONFIG_FILE="$tools/debian/fonts.conf" LD_LIBRARY_PATH="$libraries" exec "$program" "\$@" ${2:+\"$2\"}
	LAUNCHER
	chmod +x "$launcher"
}

install_redis() {
	have redis-server || from_conda redis-server ||
		{ from_debian redis-server && expose usr/bin/redis-server; } ||
		give_up "redis-server (Redis 7.0 or later)"
}

install_mysql() {
	local basedir=--basedir=$tools/debian/usr
	have mariadbd || have mysqld || from_conda mysql-server ||
		{ from_debian mariadb-server && expose usr/bin/mariadb-install-db "$basedir" && expose usr/sbin/mariadbd "$basedir"; } ||
		give_up "mysqld (MySQL 8.0 or later) or mariadbd (MariaDB 10.11 or later)"
}

# for_nobody INSTALLER PROGRAM... is for programs that refuse root, and that root's tests run as nobody.
# If nobody cannot enter the folder, as under /root, they go to /var/tmp, and the folder gets links to them.
for_nobody() {
	local installer=$1 folder=$tools closed='' outside program
	shift
	mkdir -p "$tools/bin"
	while [[ $folder != / ]]; do
		closed+=$(find "$folder/" -maxdepth 0 ! -perm -001)
		folder=$(dirname "$folder")
	done
	umask 022
	if [[ $EUID != 0 || -z $closed ]]; then
		"$installer"
		return
	fi
	outside=$(mktemp -d /var/tmp/orderd-tools.XXXXXX)
	chmod 755 "$outside"
	tools=$outside "$installer" || return
	for program in "$@"; do
		ln -sf "$(PATH=$outside/bin:$outside/servers/bin command -v "$program")" "$tools/bin/"
	done
}

# Debian keeps PostgreSQL's programs off PATH, in a folder for each version.
debian_postgres() { compgen -G "${1:-}/usr/lib/postgresql/*/bin/postgres" | sort -V | tail -n 1; }

fetch_postgres() {
	from_conda postgresql && return
	from_debian postgresql || return
	local server
	server=$(debian_postgres "$tools/debian") || return
	server=${server#"$tools/debian/"}
	expose "$server" && expose "${server%/*}/initdb"
}

link_postgres() {
	local server
	server=$(debian_postgres) && mkdir -p "$tools/bin" && ln -sf "$server" "${server%/*}/initdb" "$tools/bin/"
}

install_postgres() {
	{ have postgres && have initdb; } || link_postgres || for_nobody fetch_postgres postgres initdb ||
		give_up "postgres and initdb (PostgreSQL 15 or later)"
	have ps || { from_debian procps && { expose usr/bin/ps || expose bin/ps; }; } || give_up ps "Put it on PATH"
}

fetch_pgbouncer() { from_debian pgbouncer && expose usr/sbin/pgbouncer; }

install_pgbouncer() {
	have pgbouncer || for_nobody fetch_pgbouncer pgbouncer || give_up pgbouncer "Put it on PATH"
}

install_etcd() {
	have etcd && return
	echo "Building etcd into $tools"
	go -C tools/etcd build -o "$tools/bin/etcd" go.etcd.io/etcd/server/v3
}

# Debian 12 has promtool inside the package prometheus, and later releases apart.
install_promtool() {
	have promtool ||
		{ { from_debian promtool 2>/dev/null || from_debian prometheus; } && expose usr/bin/promtool; } ||
		{ from_conda prometheus && have promtool; } ||
		give_up "promtool (part of Prometheus)"
}

install_jq() {
	have jq || from_conda jq || { from_debian jq && expose usr/bin/jq; } || give_up jq
}

# The headless shell is Chromium without the windows. It draws no text without a font.
install_chromium() {
	have chromium || have chromium-browser || have google-chrome || have chromium-headless-shell ||
		{ from_debian chromium-headless-shell fonts-liberation && list_fonts && expose usr/lib/chromium/chromium-headless-shell; } ||
		give_up "chromium (or google-chrome)" "Put it on PATH"
}

list_fonts() {
	cat >"$tools/debian/fonts.conf" <<-FONTS
		<fontconfig>
			<dir>$tools/debian/usr/share/fonts</dir>
			<cachedir>$tools/debian/font-cache</cachedir>
			<alias><family>system-ui</family><prefer><family>Liberation Sans</family></prefer></alias>
			<alias><family>sans</family><prefer><family>Liberation Sans</family></prefer></alias>
			<alias><family>sans-serif</family><prefer><family>Liberation Sans</family></prefer></alias>
			<alias><family>monospace</family><prefer><family>Liberation Mono</family></prefer></alias>
		</fontconfig>
	FONTS
}

install_node() {
	{ have node && have npm; } || from_conda nodejs || give_up "node and npm (Node.js 20 or later)"
}

for program in "$@"; do
	"install_$program"
done
