# shellcheck shell=bash disable=SC2016
# Makes hosts out of namespaces, for root. Each has its own name, address, users, /run and /var/lib, and all share the
# folder $SANDBOX. They are joined by a bridge in a namespace of its own, so no interface of the real machine is touched.

# hold NAME COMMAND...: the namespaces that the command enters, kept alive by a process.
hold() {
  "${@:2}" sh -c 'echo $$ >"$0.new"; mv "$0.new" "$0"; exec sleep infinity' "$SANDBOX/$1.pid" >/dev/null 2>&1 &
  eventually test -e "$SANDBOX/$1.pid"
}

on_switch() { nsenter --net --ipc --target "$(<"$SANDBOX/switch.pid")" "$@"; }

# on HOST COMMAND...
on() { nsenter --net --uts --mount --ipc --target "$(<"$SANDBOX/$1.pid")" "${@:2}"; }

# as USER HOST SCRIPT: in the user's home, with this shell's functions.
as() {
  local path=/var/lib/sluice/bin:$PATH
  on "$2" setpriv --reuid "$1" --regid "$1" --init-groups env --chdir="$SANDBOX/home/$1" HOME="$SANDBOX/home/$1" \
    USER="$1" SHELL=/bin/sh PATH="$path" bash -c "$(declare -f)"$'\n'"$3"
}

make_users() {
  local user uid=52001
  grep -E '^(root|nobody):' /etc/passwd >"$SANDBOX/passwd"
  printf '%s\n' root:x:0: nogroup:x:65534: lab:x:52100:ada >"$SANDBOX/group"
  install -d "$SANDBOX/home" "$SANDBOX/home/root"
  for user in ada bob cyd; do
    echo "$user:x:$uid:$uid::$SANDBOX/home/$user:/bin/sh" >>"$SANDBOX/passwd"
    echo "$user:x:$uid:" >>"$SANDBOX/group"
    install -d -o "$uid" -g "$uid" "$SANDBOX/home/$user"
    uid=$((uid + 1))
  done
}

# make_host NAME NUMBER
make_host() {
  local own=$SANDBOX/hosts/$1
  install -d "$own" "$own/sluice" "$own/sys"
  install -m 644 "$SANDBOX/passwd" "$SANDBOX/group" "$own"
  echo "10.99.0.$2 $1" >>"$SANDBOX/names"
  hold "$1" on_switch unshare --net --uts --mount --propagation private
  on_switch ip link add "to-$1" type veth peer name eth0 netns "$(<"$SANDBOX/$1.pid")"
  on_switch ip link set "to-$1" master bridge0 up
  # MPI libraries look for interfaces in /sys, and the cgroups that are mounted there must stay.
  on "$1" sh -ec '
    echo "$1" >/proc/sys/kernel/hostname
    ip address add "10.99.0.$2/24" dev eth0; ip link set eth0 up; ip link set lo up
    for folder in /run /var/lib /dev/shm; do mount -n -t tmpfs -o mode=755 none "$folder"; done
    chmod 1777 /dev/shm; ln -s "$0/sluice" /var/lib/sluice
    mount -n --bind "$0/passwd" /etc/passwd; mount -n --bind "$0/group" /etc/group
    mount -n --bind "$SANDBOX/names" /etc/hosts
    mount -n -t sysfs none "$0/sys"
    for folder in class/net devices/virtual/net; do mount -n --bind "$0/sys/$folder" "/sys/$folder"; done
  ' "$own" "$1" "$2"
}

# make_hosts NAME...
make_hosts() {
  local name number=1
  umask 022
  make_users
  echo "127.0.0.1 localhost" >"$SANDBOX/names"
  hold switch unshare --net --ipc
  on_switch ip link add bridge0 up type bridge
  for name; do make_host "$name" $((number++)); done
}

# cable HOST up|down
cable() { on_switch ip link set "to-$1" "$2"; }
