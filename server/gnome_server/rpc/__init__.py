"""gRPC: a thin adapter between the wire contract and hosting."""
