# The newest Python, on which the released files must give the same bytes.
newest_python="${XDG_CACHE_HOME:-$HOME/.cache}/gnome-rules/python/bin/python"
[ -x "$newest_python" ] || micromamba create -q -y -p "${newest_python%/bin/python}" -c conda-forge python=3.15
