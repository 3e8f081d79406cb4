"""Adapts the wire contract to `hosting`, over gRPC and Connect. All policy about matches is in `hosting`."""
