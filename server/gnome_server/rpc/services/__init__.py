"""One handler for each RPC. A handler checks the token, converts the request and calls `hosting`."""
