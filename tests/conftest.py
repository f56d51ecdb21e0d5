from hypothesis import HealthCheck, settings

# The same examples on every run, and no verdict that depends on the speed of the machine.
settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")
