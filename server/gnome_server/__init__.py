"""Hosts matches: `hosting` runs them, `store` keeps them, and `rpc` serves them."""
