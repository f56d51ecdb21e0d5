"""Games whose best play is well known."""

ONE_REROLL = "maximize(let r = 1d6 in choose(r, 1d6))"
YAHTZEE = (
    "def reroll(p) = let kept = choose_dice(p) in pool(kept, (size(p)-size(kept))d6); "
    "maximize(let p = reroll(reroll(5d6)) in largest_set(p) == 5)"
)
PIG_TURN = (
    "maximize(loop t = 0, over = 0 until over or t >= 60 next stop = choose(1, 0), "
    "r = if stop then 0 else 1d6, t = if r == 1 then 0 else t+r, over = stop or r == 1 in t)"
)
BOLD_PLAY = (
    "maximize(loop cash = 3 until cash == 0 or cash >= 10 next bet = choose_number(1, cash), "
    "cash = cash+(if 1d38 <= 18 then bet else -bet) in cash >= 10)"
)
SMITE = (
    "use dnd5e; maximize(loop dealt = 0, slots = 1 times 4 next h = hit(1d20, 7, 15), "
    "smite = if h > 0 and slots > 0 then choose(0, 1) else 0, slots = slots-smite, "
    "dealt = dealt+(h)d8+4*(h > 0)+(2*h*smite)d8 in dealt)"
)


def pig(goal):
    return (
        f"minimize(loop bank = 0, t = 0, turns = 1 until bank+t >= {goal} "
        "next hold = if t > 0 then choose(0, 1) else 0, r = if hold then 0 else 1d6, "
        "turns = turns+(r <= 1), bank = bank+hold*t, t = if r <= 1 then 0 else t+r in turns)"
    )
