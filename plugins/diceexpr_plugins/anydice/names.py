"""Which variables and functions the body of a function uses."""

from dataclasses import dataclass, field


@dataclass
class Names:
    """Filled in as the body is compiled, in the order in which it runs."""

    reads: set[str] = field(default_factory=set)
    """Variables that it may read before it has set them."""
    writes: set[str] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)
    certain: set[str] = field(default_factory=set)
    """Variables that it has surely set by the point that is being compiled."""

    def read(self, name: str) -> None:
        if name not in self.certain:
            self.reads.add(name)

    def write(self, name: str) -> None:
        self.writes.add(name)
        self.certain.add(name)
