#!/bin/sh
# Installs secops from a release archive, upgrades it, rolls it back or removes it. See --help.
set -eu
umask 022

usage() {
  cat <<'END'
Usage: install.sh [ARCHIVE | URL] [FLAGS]    install or upgrade; inside an unpacked archive, name neither
       install.sh --rollback [FLAGS]         go back to the release that the last upgrade replaced
       install.sh --uninstall [FLAGS]        remove the program and its units, and keep the data

  --sha256 SUM    The archive's SHA-256 (default: from the SHA256SUMS beside it)
  --system        For the whole machine, under the account secops (Linux, as root)
  --prefix DIR    Where bin/secops and lib/secops go (default: ~/.local, or /usr/local with --system)
  --enable        Start the daemon and the daily timer, now and from now on
  --no-units      Install no systemd units or launchd agents
  --backup FILE   Where an upgrade backs up the store (default: in backups/ of the data folder)
  --no-backup     Upgrade without a backup
END
}

say() { printf '%s\n' "$@"; }
has() { command -v "$1" >/dev/null 2>&1; }

fail() {
  say "error: $1" >&2
  exit 1
}

misuse() {
  say "error: $1" "See install.sh --help" >&2
  exit 2
}

absolute() {
  case $1 in
    /*) say "$1" ;;
    \~ | \~/*) say "$HOME${1#?}" ;;
    *) say "$PWD/${1#./}" ;;
  esac
}

# A word as a shell would need it typed.
quoted() {
  case $1 in
    *[!A-Za-z0-9_./:=+-]*) say "'$(say "$1" | sed "s/'/'\\\\''/g")'" ;;
    *) say "$1" ;;
  esac
}

# ---- What was asked for

read_flags() {
  action=install source='' expected='' system='' prefix='' enable='' units=yes backup='' no_backup=''
  while [ $# -gt 0 ]; do
    case $1 in
      --sha256=* | --prefix=* | --backup=*) set_value "${1%%=*}" "${1#*=}" ;;
      --sha256 | --prefix | --backup)
        set_value "$1" "${2-}"
        shift
        ;;
      --rollback | --uninstall)
        [ "$action" = install ] || misuse "Choose one of --rollback and --uninstall."
        action=${1#--}
        ;;
      --system) system=yes ;;
      --enable) enable=yes ;;
      --no-units) units='' ;;
      --no-backup) no_backup=yes ;;
      -h | --help) usage && exit ;;
      -*) misuse "Unknown flag $1." ;;
      *)
        [ -z "$source" ] || misuse "Name one archive, not both $source and $1."
        source=$1
        ;;
    esac
    shift
  done
  [ "$action" = install ] || [ -z "$source$expected$enable$backup$no_backup" ] ||
    misuse "--$action takes only --system and --prefix."
  [ -z "$enable" ] || [ -n "$units" ] || misuse "Choose one of --enable and --no-units."
  [ -z "$backup" ] || [ -z "$no_backup" ] || misuse "Choose one of --backup and --no-backup."
}

set_value() {
  case $2 in "" | --*) misuse "$1 needs a value." ;; esac
  case $1 in
    --prefix) prefix=$(absolute "$2" | sed 's|//*|/|g; s|\(.\)/$|\1|') ;;
    --backup) backup=$(absolute "$2") ;;
    --sha256)
      expected=$(say "$2" | tr A-F a-f)
      say "$expected" | grep -Eqx '[0-9a-f]{64}' || misuse "--sha256 needs 64 hexadecimal digits."
      ;;
  esac
}

find_places() {
  os=$(uname -s | tr '[:upper:]' '[:lower:]')
  case $(uname -m) in
    x86_64 | amd64) platform=$os-x64 ;;
    aarch64 | arm64) platform=$os-arm64 ;;
    *) platform=$os-$(uname -m) ;;
  esac

  here=$(CDPATH='' cd "$(dirname "$0")" && pwd)
  # The installed copy of this script looks after the installation that it is in.
  case $here in */lib/secops) prefix=${prefix:-${here%/lib/secops}} ;; esac
  [ -z "$prefix" ] || [ ! -e "$prefix/lib/secops/system" ] || system=yes

  if [ -n "$system" ]; then
    [ "$os" = linux ] || fail "Cannot use --system on $os: install for the user who runs the agents"
    [ "$(id -u)" = 0 ] || fail "Cannot change a system installation: run this as root"
    scope=system usual_prefix=/usr/local usual_data=/var/lib/secops unit_dir=/etc/systemd/system
  else
    [ -n "${HOME-}" ] || fail "Cannot install for the user: HOME is not set"
    scope=user usual_prefix=$HOME/.local usual_data=$HOME/.local/share/secops
    unit_dir=${XDG_CONFIG_HOME:-$HOME/.config}/systemd/user
    [ "$os" != darwin ] || unit_dir=$HOME/Library/LaunchAgents
  fi
  prefix=${prefix:-$usual_prefix}
  root=$prefix/lib/secops link=$prefix/bin/secops data=$usual_data
  if [ -z "$system" ]; then
    case ${XDG_DATA_HOME-} in /*) data=$XDG_DATA_HOME/secops ;; esac
    [ ! -f "$root/data-dir" ] || data=$(cat "$root/data-dir")
    data=$(absolute "${SECOPS_DATA_DIR:-$data}")
  fi
  [ "$prefix" = "$usual_prefix" ] || refuse_odd "$prefix"
  [ "$data" = "$usual_data" ] || refuse_odd "$data"

  current=''
  if [ -L "$link" ] || [ -e "$link" ]; then
    target=$(readlink "$link" || true)
    case $target in */lib/secops/*/secops) ;; *) fail "Cannot manage $link: this installer did not put it there" ;; esac
    current=$(basename "$(dirname "$target")")
  fi
}

# Each of these means something in a unit, a crontab or a property list.
refuse_odd() {
  case $1 in
    *[\"\'\`\\\$%\&\<\>\|]* | *[[:cntrl:]]*) misuse "Cannot use $1: it holds one of \" ' \` \\ \$ % & < > | or a control character." ;;
  esac
}

# ---- Getting a release, checked, into $work/release

sum_of() {
  if has sha256sum; then sha256sum; else shasum -a 256; fi <"$1" | cut -c1-64
}

# Copies a file or a URL, so that the bytes which are checked are the bytes which are used.
fetch() {
  case $1 in
    http://* | https://*)
      if has curl; then
        curl --fail --silent --show-error --location --proto-redir =https --connect-timeout 30 --output "$2" "$1"
      elif has wget; then
        wget -q -T 30 -O "$2" "$1"
      else
        fail "Cannot download $1: install curl or wget"
      fi
      ;;
    *) [ -f "$1" ] && cat <"$1" >"$2" ;;
  esac
}

find_sum() {
  case $source in
    http://*)
      say "$source" | grep -Eq '^http://(127\.0\.0\.1|localhost|\[::1\])(:[0-9]+)?/' ||
        fail "Cannot trust a sum that comes over plain HTTP: use https, or pass --sha256 SUM"
      ;;
  esac
  plain=$source
  case $source in http://* | https://*) plain=${source%%\?*} ;; esac
  sums=$(dirname "$plain")/SHA256SUMS name=$(basename "$plain")
  fetch "$sums" "$work/sums" || fail "Cannot check $source: there is no $sums. Put it there, or pass --sha256 SUM"
  # Without the bytes of a byte-order mark, UTF-16 or CRLF, which an editor may have added.
  expected=$(LC_ALL=C tr -d '\000\r\357\273\277\376\377' <"$work/sums" |
    NAME=$name awk '{ file = $0; sub(/^[ \t]*[^ \t]+[ \t]+\*?(\.\/)?/, "", file); sub(/[ \t]+$/, "", file) }
      file == ENVIRON["NAME"] { print tolower($1); exit }')
  [ -n "$expected" ] || fail "Cannot check $source: $sums has no line for $name"
}

take_archive() {
  case $source in http://* | https://*) ;; *) [ -f "$source" ] || fail "Cannot read $source: there is no such file" ;; esac
  [ -n "$expected" ] || find_sum
  fetch "$source" "$work/archive" || fail "Cannot read $source"
  actual=$(sum_of "$work/archive")
  [ "$actual" = "$expected" ] || fail "Cannot install $source: its SHA-256 is $actual, not $expected. Nothing was changed"

  { gzip -dc <"$work/archive" >"$work/tar" && tar -tf "$work/tar" >"$work/names" && tar -tvf "$work/tar" >"$work/kinds"; } ||
    fail "Cannot unpack $source: it is not a whole .tar.gz, or ${TMPDIR:-/tmp} is full"
  refuse_unsafe "$work/names" "$source"
  ! grep -qv '^[-d]' "$work/kinds" || fail "Cannot install $source: it holds a link or a device"
  mkdir "$work/unpacked"
  tar -xof "$work/tar" -C "$work/unpacked"
  set -- "$work/unpacked"/*
  if [ $# != 1 ] || [ ! -f "$1/RELEASE" ]; then fail "Cannot install $source: it is not a secops release"; fi
  mv "$1" "$work/release"
}

take_folder() {
  [ ! -f "$here/$current/RELEASE" ] || here=$here${current:+/$current}
  [ -f "$here/RELEASE" ] || misuse "Name a release archive or its URL."
  [ -z "$expected" ] || misuse "--sha256 goes with an archive."
  [ -f "$here/SHA256SUMS" ] || fail "Cannot check $here: its SHA256SUMS is missing"
  source=$here
  mkdir "$work/release"
  cp "$here/SHA256SUMS" "$work/release"
  cut -c67- "$work/release/SHA256SUMS" >"$work/names"
  refuse_unsafe "$work/names" "$here"
  while read -r sum name; do
    copy=$work/release/$name
    mkdir -p "${copy%/*}"
    fetch "$here/$name" "$copy" || fail "Cannot install from $here: $name is missing"
    [ "$(sum_of "$copy")" = "$sum" ] || fail "Cannot install from $here: $name is not what SHA256SUMS says. Nothing was changed"
  done <"$work/release/SHA256SUMS"
}

# Every part of a path starts with a letter or a digit, which rules out / and .. alike.
refuse_unsafe() {
  unsafe=$(LC_ALL=C grep -Evx '([A-Za-z0-9][A-Za-z0-9._+@-]*(/|$))+' "$1" | head -n 1 | LC_ALL=C tr -c '[:print:]\n' '?')
  [ -z "$unsafe" ] || fail "Cannot install $2: it holds the unsafe path $unsafe"
}

# Sets $new to the release's folder: its version, and a sum that tells two builds of one version apart.
identify() {
  for name in RELEASE SHA256SUMS secops install.sh; do
    [ -f "$work/release/$name" ] || fail "Cannot install $source: it has no $name"
  done
  read -r version built_for <"$work/release/RELEASE" || true
  say "$version" | grep -Eqx '[0-9][A-Za-z0-9.+-]*' || fail "Cannot install $source: its RELEASE names no version"
  [ "$built_for" = "$platform" ] || fail "Cannot install $source: it is for $built_for, and this machine is $platform"
  new=$version-$(sum_of "$work/release/SHA256SUMS" | cut -c1-8)
}

# ---- The program and its store

# Puts the release beside the others, once it has been seen to run.
place() {
  mkdir -p "$root" "$prefix/bin" || fail "Cannot write to $prefix: choose another --prefix"
  staged=$root/.new.$$
  mv "$work/release" "$staged"
  chmod -R u=rwX,go=rX "$staged"
  chmod 755 "$staged/secops" "$staged/install.sh"
  as_owner "$staged/secops" --version >/dev/null || fail "Cannot install $source: its binary does not run from $root"
  mkdir -p "$root/$new"
  # File by file, so that a rerun mends a damaged copy and the binary is never absent.
  for path in "$staged"/*; do
    [ ! -d "$path" ] || rm -rf "${root:?}/$new/${path##*/}"
    mv -f "$path" "$root/$new/"
  done
}

switch_to() {
  ln -s "$root/$1/secops" "$link.$$"
  mv -f "$link.$$" "$link"
}

# Root never opens the service's store: it would leave files there that the service cannot write.
as_owner() {
  if [ -n "$system" ]; then (cd / && runuser -u secops -- "$@"); else "$@"; fi
}

# with_store RELEASE WORDS...
with_store() {
  binary=$root/$1/secops
  shift
  as_owner "$binary" "$@" --data-dir "$data"
}

# Opening a store migrates it, in one transaction. Why it failed is left in $work/refusal.
opens_store() {
  [ ! -f "$data/secops.db" ] || with_store "$1" findings list --limit 1 --json >/dev/null 2>"$work/refusal"
}

refusal() { sed 's/^error: //' "$work/refusal"; }

make_account() {
  has runuser || fail "Cannot install for the system: runuser is not on PATH"
  id secops >/dev/null 2>&1 ||
    useradd --system --user-group --no-create-home --home-dir "$data" --shell "$(command -v nologin || say /bin/false)" secops ||
    fail "Cannot create the account secops"
  [ -d "$data" ] || { mkdir -p "$data" && chmod 700 "$data" && chown secops: "$data"; }
  mkdir -p /etc/secops
  [ -e /etc/secops/secops.env ] || {
    (umask 027 && say "# Settings of the secops services, as NAME=value lines." >/etc/secops/secops.env)
    chgrp "$(id -g secops)" /etc/secops/secops.env
  }
}

upgrade() {
  stop_units
  if [ -n "$no_backup" ] || [ ! -f "$data/secops.db" ]; then
    backup=''
  else
    backup=${backup:-$data/backups/upgrade-$(date -u +%Y%m%dT%H%M%SZ)-$$.db}
    with_store "$current" backup --out "$backup" >/dev/null ||
      fail "Cannot upgrade without a backup. Pass --backup FILE for another place, or --no-backup"
    say "Backed up the store to $backup"
  fi
  # The way back is written down before the switch, so that it is there however the upgrade ends.
  [ ! -f "$root/previous" ] || cp "$root/previous" "$work/previous"
  say "$current" "$backup" >"$root/previous"
  switch_to "$new"
  if ! opens_store "$new"; then
    switch_to "$current"
    rm "$root/previous"
    [ ! -f "$work/previous" ] || cp "$work/previous" "$root/previous"
    fail "Cannot move to $version, so ${current%-*} stays: $(refusal)"
  fi
  for path in "$root"/*/RELEASE; do
    case $path in "$root/$new/RELEASE" | "$root/$current/RELEASE") ;; *) rm -rf "${path%/*}" ;; esac
  done
  say "Replaced secops ${current%-*} with $version. To go back: $(quoted "$root/install.sh") --rollback"
}

# ---- Units

has_manager() {
  if [ "$os" = darwin ]; then launchctl print "gui/$(id -u)"; else systemctl "--$scope" show-environment; fi >/dev/null 2>&1
}

# manage is-running|stop|start|enable|disable UNIT
manage() {
  if [ "$os" = darwin ]; then
    case $1 in
      is-running) launchctl print "gui/$(id -u)/${2%.plist}" >/dev/null 2>&1 ;;
      stop | disable) launchctl bootout "gui/$(id -u)/${2%.plist}" ;;
      start) launchctl bootstrap "gui/$(id -u)" "$unit_dir/$2" ;;
      enable) manage is-running "$2" || manage start "$2" ;;
    esac
  else
    case $1 in
      is-running) systemctl "--$scope" is-active "$2" 2>/dev/null | grep -Eqx 'active|activating|reloading' ;;
      stop | start) systemctl "--$scope" "$1" "$2" ;;
      enable | disable) systemctl "--$scope" "$1" --quiet --now "$2" ;;
    esac
  fi
}

reload_manager() {
  if [ "$os" != darwin ] && has_manager; then systemctl "--$scope" daemon-reload; fi
}

# The last line of each unit. One without it is the user's own, or another prefix's, and is left alone.
mark() { say "Installed with secops ($(say "$prefix" | cksum | cut -d ' ' -f 1)). An upgrade replaces this file."; }

own_units() {
  for path in "$unit_dir"/secops*; do
    if [ -f "$path" ] && grep -Fq "$(mark)" "$path"; then say "${path##*/}"; fi
  done
}

# A unit or the cron line as shipped, made to name this installation's binary and data.
adapted() {
  program="\"$link\""
  [ "$data" = "$usual_data" ] || program="$program --data-dir \"$data\""
  if [ "$prefix $data" = "$usual_prefix $usual_data" ] && [ "$scope ${1##*.}" != "system cron" ]; then
    cat "$1"
  else
    sed -E "s|^ExecStart=[^ ]*/bin/secops|ExecStart=$program|; s|\"[\$]HOME/.local/bin/secops\"|$program|" "$1"
  fi
}

# launchd loads whatever is in its folder at login, so an agent goes there only on request.
is_wanted() {
  case $1 in
    secops.daemon.plist | secops.daily.plist) [ -n "$enable" ] || [ -e "$unit_dir/$1" ] ;;
    *.plist) [ -e "$unit_dir/$1" ] ;;
    *) has systemctl ;;
  esac
}

write_units() {
  adapted "$root/$1/systemd/secops.cron" >"$root/secops.cron"
  kind=$scope
  [ "$os" != darwin ] || kind=launchd
  for path in "$root/$1/systemd/$kind"/secops*; do
    unit=$unit_dir/${path##*/}
    is_wanted "${path##*/}" || continue
    if [ -L "$unit" ] || { [ -e "$unit" ] && ! grep -Fq "$(mark)" "$unit"; }; then
      say "Left $unit as it is: it is not this installation's"
      continue
    fi
    mkdir -p "$unit_dir"
    {
      adapted "$path"
      if [ "$os" = darwin ]; then say "<!-- $(mark) -->"; else say "" "# $(mark)"; fi
    } >"$unit_dir/.secops.$$"
    mv -f "$unit_dir/.secops.$$" "$unit"
  done
  reload_manager
}

stop_units() {
  has_manager || return 0
  for unit in $(own_units); do
    manage is-running "$unit" || continue
    # A scheduled scan goes on from its checkpoint at its next turn.
    [ "$unit" = secops-daily.service ] || stopped="$stopped $unit"
    manage stop "$unit" || fail "Cannot stop $unit"
  done
}

start_units() {
  for unit in $stopped; do
    if manage start "$unit"; then say "Restarted $unit"; else say "warning: $unit did not start again" >&2; fi
  done
  stopped=''
}

enable_units() {
  if [ "$os" = darwin ]; then set -- secops.daemon.plist secops.daily.plist; else set -- secops.service secops-daily.timer; fi
  if ! has_manager; then
    say "warning: Cannot enable $1 or $2: no service manager answers. secops is installed, but neither was started" >&2
    return
  fi
  for unit; do
    if manage enable "$unit"; then say "Enabled $unit"; else refused="${refused:+$refused or }$unit"; fi
  done
  [ -n "$refused" ] || [ "$os $scope" != "linux user" ] || say "To keep them running while you are logged out: loginctl enable-linger"
}

remove_units() {
  for unit in $(own_units); do
    if has_manager; then manage disable "$unit" 2>/dev/null || true; fi
    if has_manager && manage is-running "$unit"; then manage stop "$unit" || fail "Cannot stop $unit"; fi
    rm -f "$unit_dir/$unit" "$unit_dir"/*.wants/"$unit"
  done
  reload_manager
}

say_how_to_enable() {
  if ! has_manager; then
    say "" "No service manager answers. To scan every six hours, whoever runs the agents adds this with \`crontab -e\`:"
    say "  $(grep '^[^#]' "$root/secops.cron")"
  elif [ "$os" = darwin ]; then
    manage is-running secops.daemon || say "" "To leave it running:" "  $(quoted "$root/install.sh") --enable"
  elif ! manage is-running secops.service; then
    say "" "To leave it running:" "  systemctl --$scope enable --now secops.service secops-daily.timer"
  fi
}

# ---- The guard

has_guard() { [ -z "$system" ] && grep -Fqs "\"$link\"" "$data/guard/installed.json"; }

remove_guard() {
  "$link" --data-dir "$data" guard uninstall ||
    say "warning: The guard is still in some agent. Remove it from that agent's settings by hand" >&2
}

# ---- The three actions

install() {
  if [ -n "$source" ]; then take_archive; else take_folder; fi
  identify
  [ -z "$system" ] || make_account
  place
  if [ -n "$system" ]; then : >"$root/system"; else say "$data" >"$root/data-dir"; fi
  if [ "$current" = "$new" ]; then
    switch_to "$new"
    say "secops $version is already installed as $link"
  elif [ -n "$current" ]; then
    upgrade
  else
    switch_to "$new"
    say "Installed secops $version as $link"
  fi
  cp "$root/$new/install.sh" "$root/.install.$$"
  mv -f "$root/.install.$$" "$root/install.sh"
  [ -z "$units" ] || write_units "$new"
  start_units
  refused=''
  [ -z "$enable" ] || enable_units
  say_next
  [ -z "$refused" ] || fail "Cannot enable $refused: the service manager refused. secops is installed"
}

rollback() {
  [ -n "$current" ] || fail "Cannot roll back: secops is not installed in $prefix"
  old=''
  [ ! -f "$root/previous" ] || { read -r old && read -r backup; } <"$root/previous"
  if [ -z "$old" ] || [ ! -x "$root/$old/secops" ]; then fail "Cannot roll back: $root holds no earlier release"; fi
  stop_units
  if ! opens_store "$old"; then
    grep -q "a newer secops wrote it" "$work/refusal" || fail "Cannot roll back: $(refusal)"
    [ -n "$backup" ] || fail "Cannot roll back: ${old%-*} cannot open the store, and the upgrade made no backup"
    with_store "$old" restore "$backup" || fail "Cannot roll back, so ${current%-*} stays"
    say "Triage done since the upgrade is only in the store that was kept."
  fi
  # An earlier release would reject the installed hook's flags, which agents take as a refusal of every call.
  if has_guard && ! "$root/$old/secops" guard --help | grep -q -e --agent; then
    remove_guard
    say "secops ${old%-*} cannot run the guard as it was installed. Set it up again as its manual says."
  fi
  switch_to "$old"
  rm "$root/previous"
  [ -z "$(own_units)" ] || write_units "$old"
  start_units
  say "Rolled back from secops ${current%-*} to ${old%-*}" "" "Next:" "  $(typed) doctor"
}

uninstall() {
  if [ -z "$current" ] && [ ! -f "$root/install.sh" ]; then
    say "secops is not installed in $prefix"
    return
  fi
  # Some agents refuse every call when their hook's program is missing.
  if has_guard; then remove_guard; fi
  remove_units
  rm -f "$link" "$root/previous" "$root/system" "$root/data-dir" "$root/install.sh" "$root/secops.cron"
  for path in "$root"/*/RELEASE; do
    [ ! -f "$path" ] || rm -rf "${path%/*}"
  done
  rmdir "$root" 2>/dev/null || true
  say "Removed secops from $prefix. Your data stays in $data"
  [ -z "$system" ] || say "So do the account secops and /etc/secops"
  say "If you added a cron line, or a hook or plugin that is still there, remove that too."
}

# How to type secops so that it reaches this installation's data.
typed() {
  [ -z "$system" ] || printf 'sudo -u secops '
  if [ -z "$system" ] && [ "$(command -v secops || true)" = "$link" ]; then printf secops; else printf %s "$(quoted "$link")"; fi
  [ -z "$system" ] && [ "$data" = "$usual_data" ] || printf ' --data-dir %s' "$(quoted "$data")"
}

say_next() {
  case :$PATH: in *:"$prefix/bin":*) ;; *) say "$prefix/bin is not on your PATH." ;; esac
  [ -z "$current" ] || [ "$current" = "$new" ] ||
    say "Restart any secops that you started by hand, and run \`guard install\` again if you use the guard."
  say "" "Next:"
  [ -n "$system" ] || say "  $(typed) live"
  say "  $(typed) doctor"
  if [ -n "$enable" ] && has_manager; then return; fi
  [ -z "$units" ] || say_how_to_enable
}

clean_up() {
  start_units || true
  rm -rf "$work" "$root/.new.$$" "$root/.install.$$" "$link.$$"
}

# In a function that is called last, so that a download which was cut short runs nothing.
main() {
  read_flags "$@"
  find_places
  stopped=''
  work=$(mktemp -d "${TMPDIR:-/tmp}/secops-install.XXXXXX")
  trap clean_up EXIT
  trap 'exit 1' HUP INT TERM
  case $action in
    install) install ;;
    rollback) rollback ;;
    uninstall) uninstall ;;
  esac
}

main "$@"
