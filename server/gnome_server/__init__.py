"""The server. `hosting` runs matches and tournaments, `store` keeps their logs, and `rpc` serves them."""
