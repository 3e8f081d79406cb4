# The sandbox in which strangers' programs run.
apt_install bubblewrap
