# Installs the packages of /opt/forge/starter for all to read, as root: in the template, or in a sandbox whose
# template has other ones. Takes their key, then the command that fills the dev server's caches.
set -e
key=$1
shift
cd /opt/forge
rm -rf packages packages.key
cp -R starter packages
(cd packages && npm ci --no-audit --no-fund)

# The caches hold only for the path that they were made at.
mkdir -p /workspace
cp -R starter /workspace/app
mkdir /workspace/app/node_modules
ln -s /opt/forge/packages/node_modules /workspace/node_modules
(cd /workspace/app && "$@")
mv /workspace/app packages/warmed
rm -rf /workspace/node_modules starter

chmod -R a+rX,go-w packages
printf %s "$key" >packages.key
