# shellcheck shell=bash
# Finds Java for the build, the launcher and CI. The machine's default Java may be older than ours.

# is_new_enough FOLDER PROGRAM: whether it holds Java 25 or later, with that program.
is_new_enough() {
  local line
  [[ -x $1/bin/$2 && -r $1/release ]] || return 1
  while read -r line; do
    [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]] && ((BASH_REMATCH[1] >= 25)) && return 0
  done <"$1/release"
  return 1
}

# find_jdk PROGRAM [PREFERRED_FOLDER]: sets JAVA_HOME, or says what to install. A package's own runtime comes first.
find_jdk() {
  local folder on_path
  for folder in "${BASH_SOURCE[0]%/*/*}/runtime" "${2:-}" "${JAVA_HOME:-}" on-path /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* \
    /opt/java/* /opt/*jdk* ~/.sdkman/candidates/java/* ~/.jdks/* "${CONDA_PREFIX:-/opt/conda}/lib/jvm"; do
    if [[ $folder == on-path ]]; then
      on_path=$(command -v "$1") || continue
      folder=$(readlink -f "$on_path")
      folder=${folder%/bin/*}
    fi
    if [[ $folder == /* ]] && is_new_enough "$folder" "$1"; then
      JAVA_HOME=$folder
      return 0
    fi
  done
  echo "sluice: error: Sluice needs a JDK 25, and none was found. Install one (apt-get install openjdk-25-jdk-headless," \
    "dnf install java-25-openjdk-devel, or from https://adoptium.net), or point JAVA_HOME at yours." >&2
  return 1
}
