"""The built-in plugins. They load, and use diceexpr, exactly as a third party's would."""
