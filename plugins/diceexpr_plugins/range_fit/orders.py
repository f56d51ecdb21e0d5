"""The orders that answers can come in. Declaring the option need not load the search."""

from typing import Literal

Sort = Literal["simplest", "fewest-dice", "flattest", "steepest"]
