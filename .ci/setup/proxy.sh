# The proxy that the page and gRPC are tested behind.
apt_install nginx
