import gc

from hypothesis import HealthCheck, settings

# The suite holds a large heap, which the collector would otherwise search again and again.
gc.set_threshold(50_000, 20, 100)

# The same examples on every run, and no verdict that depends on the speed of the machine.
settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")
