# shellcheck shell=bash
# A PMI-1 client for tasks in bash.

# pmi FIELD...: one request. Sets $reply, and succeeds if that says so.
pmi() { echo "$*" >&"$PMI_FD" && read -r -u "$PMI_FD" reply && [[ $reply == *" rc=0"* ]]; }

init() { pmi cmd=init pmi_version=1 pmi_subversion=1; }
put() { pmi cmd=put "kvsname=$PMI_JOBID" "key=$1" "value=$2"; }
get() { pmi cmd=get "kvsname=$PMI_JOBID" "key=$1" && echo "${reply#* value=}"; }
fence() { pmi cmd=barrier_in; }
finalize() { pmi cmd=finalize; }

# exchange NAME: every rank puts a key and gets everyone's. Prints the ranks whose values were right.
exchange() {
  local rank found=()
  put "$1-$PMI_RANK" "$1:$PMI_RANK" && fence || return
  for ((rank = 0; rank < PMI_SIZE; rank++)); do
    if get "$1-$rank" >/dev/null && [[ $reply == *"=$1:$rank" ]]; then found+=("$rank"); fi
  done
  echo "${found[*]}"
}

# hold NAME: says that it has got there, and waits for the file NAME.go.
hold() {
  touch "$1"
  until [[ -e $1.go ]]; do sleep 0.05; done
}
