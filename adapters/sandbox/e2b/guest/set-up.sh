# Runs as root in a new sandbox, before any of a project's code. Prints the key of the packages that it holds.
set -e
# E2B lets everyone write here, and login shells run these programs before a command is confined.
find /usr/local -perm -o+w ! -type l -exec chmod go-w {} +
mkdir -p /workspace
chmod 1777 /workspace
cat /opt/forge/packages.key 2>/dev/null || true
