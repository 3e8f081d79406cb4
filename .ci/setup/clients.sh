# The clients in other languages. Node 20 and npm are on the machine already.
apt_install ruby ruby-grpc ruby-grpc-tools protobuf-compiler protoc-gen-go protoc-gen-go-grpc curl jq
if ! command -v grpcurl >/dev/null; then
  grpcurl_home="${XDG_CACHE_HOME:-$HOME/.cache}/gnome-rules/grpcurl"
  [ -x "$grpcurl_home/bin/grpcurl" ] || micromamba create -q -y -p "$grpcurl_home" -c conda-forge grpcurl
  export PATH="$PATH:$grpcurl_home/bin"
fi
