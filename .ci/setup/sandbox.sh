# The sandbox for programs, and a Python that is visible inside it.
apt_install bubblewrap python3
