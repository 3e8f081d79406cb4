"""One handler for each RPC. A handler reads the token and the request, calls `hosting`, and converts back."""
