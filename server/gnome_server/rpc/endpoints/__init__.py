"""The server's ports: gRPC, Connect for browsers, and metrics."""
