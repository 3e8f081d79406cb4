"""PettingZoo environments, for the games whose choices can be numbered. They need the extra `rl`."""

try:
    from gnome_core.rl.environment import Environment, env
except ModuleNotFoundError as error:
    if error.name not in ("gymnasium", "numpy", "pettingzoo"):
        raise
    message = f"gnome_core.rl needs {error.name}, from the `rl` extra. In a clone: pip install '.[rl]'"
    raise ModuleNotFoundError(message, name=error.name) from None

__all__ = ["Environment", "env"]
