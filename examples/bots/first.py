"""A bot for every game: it plays the first choice that is not the default."""

import json
import sys

for line in sys.stdin:
    update = json.loads(line)
    prompt = update["snapshot"]["prompt"]
    for event in update["events"]:
        print(event["text"], file=sys.stderr)
    others = [choice for choice in prompt["choices"] if choice != prompt["default"]]
    print((others or prompt["choices"])[0]["text"], flush=True)
