"""The ports: gRPC, Connect for browsers, and metrics."""
