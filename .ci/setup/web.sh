# The browser that tests/web drives.
apt_install chromium
