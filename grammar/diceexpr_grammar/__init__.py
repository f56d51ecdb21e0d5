"""The grammar of the dice language: see dice.lark."""
