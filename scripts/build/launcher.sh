#!/bin/sh
# Waymark as one file: this script, then an archive of the Deno runtime and the program.
# The first run unpacks the archive into a cache. Every later run starts no process but Deno.
cache=${WAYMARK_CACHE:-${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/waymark}
home=$cache/@BUILD@
if [ ! -x "$home/deno" ]; then
  if ! { mkdir -p "$cache" 2>/dev/null && [ -w "$cache" ]; }; then
    cache=${TMPDIR:-/tmp}/waymark-$(id -u)
    home=$cache/@BUILD@
    mkdir -m 700 "$cache" 2>/dev/null
    if [ -L "$cache" ] || [ ! -O "$cache" ]; then
      echo "error: there is no folder of yours to unpack Waymark into" >&2
      echo "hint: set WAYMARK_CACHE to one" >&2
      exit 1
    fi
  fi
  if [ ! -x "$home/deno" ]; then
    fresh=$(mktemp -d "$cache/unpacking.XXXXXX") || exit 1
    if ! tail -c +@OFFSET@ "$0" | tar -xzof - -C "$fresh"; then
      rm -rf "$fresh"
      echo "error: could not unpack Waymark into $cache" >&2
      echo "hint: free 150 MB there, or set WAYMARK_CACHE to another folder" >&2
      exit 1
    fi
    # A rename is atomic, and fails harmlessly if another first run got there before.
    mv "$fresh/@BUILD@" "$cache/" 2>/dev/null
    rm -rf "$fresh"
  fi
fi
# Deno keeps compiled code below the home folder, and starts three times slower if it cannot.
[ -n "${DENO_DIR-}" ] || [ -w "${XDG_CACHE_HOME:-${HOME-}}" ] || export DENO_DIR="$cache/deno"
case $0 in /*) WAYMARK_LAUNCHER=$0 ;; *) WAYMARK_LAUNCHER=$PWD/$0 ;; esac
export WAYMARK_LAUNCHER DENO_NO_UPDATE_CHECK=1
case ${1-} in serve) v8=@V8_FOR_SERVE@ ;; *) v8=@V8_FOR_THE_REST@ ;; esac
exec "$home/deno" run @FLAGS@ "--v8-flags=$v8" "$home/main.js" "$@"
