"""Runs matches on a store. It knows no transport: gRPC is one adapter over it."""
