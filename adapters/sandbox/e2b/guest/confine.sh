# Runs its arguments in namespaces of their own. There sudo cannot work, so what root owns stays read-only,
# and the kernel ends every process when the first one exits. A line on standard input ends them early.
export HOME=/home/user
confined=(unshare --map-current-user --pid --fork --kill-child --mount-proc)

if [ "$1" = --terminal ]; then
  unset PROMPT_COMMAND
  PS1='\w \$ ' exec "${confined[@]}" bash --norc -i
fi

first='
  exec 3>&2 2>/dev/null
  env --default-signal -- "$@" </dev/null 2>&3 3>&- &
  command=$!
  { read -r; kill -KILL $command; } <&0 &
  wait $command'
# One pipe keeps both outputs in order. And E2B's own pipes are root's, on which `echo >/dev/stderr` fails.
# A flood is cut here, one byte past the limit, because the SDK keeps in memory all that it is sent.
set -o pipefail
"${confined[@]}" bash -c "$first" bash "$@" 2>&1 | stdbuf -o0 head -c $((FORGE_OUTPUT_BYTES + 1))
