"""Tournaments, as pure as matches: a plan, a log of events, a decider, and standings counted from them."""
