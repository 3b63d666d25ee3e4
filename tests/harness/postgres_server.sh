#!/usr/bin/env bash
# Usage: postgres_server.sh FOLDER [TEMPLATE]
# Runs PostgreSQL on loopback, in FOLDER, for as long as standard input stays open, and prints "PORT PASSWORD" once it is
# ready. It has a superuser `admin`, and a role `loader` that may create schemas in the database `warehouse`.
# The input line `crash` ends it as a power cut would, and `start` starts it again; each is answered like the start.
# With TEMPLATE, a folder where the first call keeps a new cluster for later ones to copy, it is small and not durable.

set -euo pipefail
folder=$1 template=${2:-} data=$1/data server='' port=''
as_owner=()
# PostgreSQL will not run as root. Its programs may lie in root's home, so `nobody` keeps the right to reach files.
if ((EUID == 0)); then
  as_owner=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups --securebits +no_setuid_fixup
    --inh-caps "-all,+dac_override" --ambient-caps "-all,+dac_override")
fi

# create_cluster FOLDER [INITDB_OPTION...]
create_cluster() {
  local secret
  secret=$(openssl rand -hex 16)
  "${as_owner[@]}" initdb --pgdata "$1" --username admin --auth scram-sha-256 --pwfile <(echo "$secret") \
    --no-locale --encoding UTF8 --no-sync "${@:2}" >/dev/null
  echo "$secret" >"$1/password"
  "${as_owner[@]}" postgres --single -D "$1" -c exit_on_error=on -c fsync=off -c log_checkpoints=off \
    -c scram_iterations=1 template1 >/dev/null <<SQL
ALTER DATABASE postgres RENAME TO warehouse
CREATE ROLE loader LOGIN PASSWORD '$secret'
GRANT CREATE ON DATABASE warehouse TO loader
SQL
}

copy_template() {
  {
    flock 3
    if [[ ! -d $template ]]; then
      rm -rf -- "$template.new"
      create_cluster "$template.new" --wal-segsize 1 -c fsync=off -c full_page_writes=off -c shared_buffers=16MB \
        -c max_connections=30 -c autovacuum=off -c wal_level=minimal -c max_wal_senders=0 -c io_method=sync \
        -c max_wal_size=1GB
      mv -- "$template.new" "$template"
    fi
  } 3>"$template.lock"
  cp -a -- "$template" "$data"
}

# Fails if the server ends instead, as when its port is taken.
launch() {
  "${as_owner[@]}" postgres -D "$data" -h 127.0.0.1 -p "$port" -k '' </dev/null >>"$folder/log" 2>&1 &
  server=$!
  until grep -qs '^ready' "$data/postmaster.pid"; do
    kill -0 "$server" 2>/dev/null || return 1
    sleep 0.01
  done
}

# The ports are below those that the kernel gives to clients.
start() {
  for _ in {1..20}; do
    port=${1:-$((10000 + SRANDOM % 20000))}
    if launch; then return; fi
  done
  cat -- "$folder/log" >&2
  return 1
}

crash() {
  if [[ -n $server ]] && kill -QUIT "$server" 2>/dev/null; then wait "$server" || true; fi
  server=''
}

trap 'crash; rm -rf -- "$data"' EXIT
if [[ -n $template ]]; then copy_template; else create_cluster "$data"; fi
start
while echo "$port $(<"$data/password")" && read -r command; do
  case $command in
    crash) crash ;;
    start) start "$port" ;;
  esac
done
