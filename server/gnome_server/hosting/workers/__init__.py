"""Runs the work whose cost a caller controls, so that it delays nobody else.

- `lane.py` is the way in. It runs cheap work on the event loop, and sends the rest to the pool.
- `pool.py` shares a few processes fairly, and limits the time of each job.
- `process.py` is the server's end of one such process, and `program.py` is what runs in it.
- `slices.py` spreads cheap work that comes in bulk over the turns of the event loop.
"""
