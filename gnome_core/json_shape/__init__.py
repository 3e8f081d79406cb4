"""The one JSON shape, which is protobuf's JSON for the wire's messages with zeroes spelled out.

It is derived from the library's types, so it needs no protobuf.
"""
