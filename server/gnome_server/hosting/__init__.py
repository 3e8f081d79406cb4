"""Runs matches and tournaments on a store. It knows nothing of gRPC or any other transport.

`cached_log.py` is the in-memory copy of a stored log, on which both `matches` and `tournaments` are built.
`retries.py` explains how a retried request is recognised, and `matches/timeouts.py` decides time-outs.
`workers` runs the work whose cost a caller controls.
"""
