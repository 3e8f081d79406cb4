apt_install git make
