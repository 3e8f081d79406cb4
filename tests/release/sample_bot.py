"""A program bot. It answers a prompt with each of its arguments in turn, and then resigns.

In an argument, `{text}` stands for a legal command and `{upper}` for the same in capitals. The lines that
it read are saved in its folder, where it also leaves a mark once its input has closed.
"""

import json
import os
import sys
from pathlib import Path

forms, heard = iter(sys.argv[1:]), []
for line in sys.stdin:
    heard.append(line)
    Path(f"{os.getpid()}.heard").write_text("".join(heard))
    if prompt := json.loads(line)["snapshot"].get("prompt"):
        texts = sorted(choice["text"] for choice in prompt["choices"])
        text = texts[len(heard) % len(texts)]
        os.write(1, next(forms, "resign\n").format(text=text, upper=text.upper()).encode())
Path("closed").touch()
