#!/bin/sh
# Saves, finds and deletes one memory on a running daemon, with curl alone.
# Usage: scripts/smoke.sh [URL]   Set MEM_PORT_API_KEY and LIBRARY_ID if the daemon requires a key.
# On a Cloud Run service that is not public, set ID_TOKEN to what gcloud auth print-identity-token prints.
set -eu
url=${1:-http://127.0.0.1:8787}

request() {
  [ -z "${ID_TOKEN:-}" ] || set -- -H "x-serverless-authorization: Bearer $ID_TOKEN" "$@"
  curl -sS --fail-with-body "$@"
}

call() {
  request "${url%/mcp}/mcp" \
    -H 'content-type: application/json' -H 'accept: application/json, text/event-stream' \
    -H "library-id: ${LIBRARY_ID:-smoke-test}" -H "authorization: Bearer ${MEM_PORT_API_KEY:-none}" \
    -d "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"$1\",\"arguments\":$2}}"
}

expect() {
  case $3 in
    *"$2"*) echo "ok   $1" ;;
    *) echo "FAIL $1: $3" && exit 1 ;;
  esac
}

expect health '"ok"' "$(request "${url%/mcp}/health" || true)"
saved=$(call save_memory '{"content":"The smoke test canary is a yellow bird."}' || true)
expect save 'Saved memory ' "$saved"
id=${saved#*Saved memory }
id=${id%%\"*}
expect search "$id" "$(call search_memory '{"query":"what colour is the canary?"}')"
expect forget 'Permanently deleted' "$(call forget_memory "{\"memory_id\":\"$id\",\"hard\":true}")"
echo "All good."
