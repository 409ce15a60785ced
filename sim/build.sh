# shellcheck shell=bash
# For soak and plant: finds the build, or makes it, and sets root, class_path and JAVA_HOME.

root=$(readlink -f "${BASH_SOURCE[0]}")
root=${root%/sim/*}

fail() {
  echo "${0##*/}: error: $*" >&2
  exit 2
}

use_build() {
  local dist=${SLUICE_DIST:-$root/app/target/quick/dist}
  if [[ -z ${SLUICE_DIST:-} ]]; then "$root/sluice" help >/dev/null || exit 2; fi
  [[ -d $dist/lib ]] || fail "$dist holds no build. Unset SLUICE_DIST, or point it at app/target/dist."
  # shellcheck source=app/src/main/launcher/jdk.sh
  . "$root/app/src/main/launcher/jdk.sh"
  find_jdk javac || exit 2
  # Not the whole folder: the daemon's own logger would take the messages that the simulation listens for.
  class_path=$(printf '%s:' "$dist"/lib/sluice-{model,api,core,store,controller,node,sim}-*.jar "$dist"/lib/jspecify-*.jar)
  class_path=${class_path%:}
}

simulate() {
  "$JAVA_HOME/bin/java" -XX:+UseParallelGC -cp "$class_path" sluice.sim.faults.Soak "$@"
}
