"""Converts the library's values to protobuf messages and back. It needs no running server."""
