"""Other ways to say a tree, which must have the same odds."""

import re

import diceexpr as dx


def places(node, path=(), bound=frozenset()):
    """Yield each part with the way to it, and the names that are bound on that way."""
    yield node, path, bound
    for index, (child, role) in enumerate(zip(node.children, node.roles, strict=True)):
        bound |= set(role.sees)
        yield from places(child, (*path, index), bound)
        bound |= {role.binds}


def replaced(node, path, new):
    if not path:
        return new
    children = list(node.children)
    children[path[0]] = replaced(children[path[0]], path[1:], new)
    return node.with_children(children)


def with_definitions(tree, random):
    """Return the statements of a program, in which some parts of a tree have become definitions."""
    statements = []
    for name in ("first", "second", "third")[: random.randint(1, 3)]:
        if parts := [each for each in places(tree) if each[0].children]:
            body, path, _ = random.choice(parts)
            heading, arguments = [], []
            rolls = [
                (part, way)
                for part, way, bound in places(body)
                if not isinstance(part, dx.Number) and not bound.intersection(part.parameters)
            ]
            if random.random() < 0.7:
                roll, way = random.choice(rolls)
                body = replaced(body, way, dx.Call("again", ()))
                heading, arguments = ["again()"], [roll]
            names = sorted(body.parameters)
            definition = f"def {name}({', '.join(heading + names)}) = {body}"
            statements.append(shuffled_names(definition, random))
            tree = replaced(tree, path, dx.Call(name, (*arguments, *map(dx.Name, names))))
    return [*statements, str(tree)]


def shuffled_names(text, random):
    """Swap names about, so that a definition binds the very ones that its arguments use."""
    swaps = dict(zip("apqsx", random.sample("apqsx", 5), strict=True))
    return re.sub(r"(?<!!)\b[apqsx]\b", lambda found: swaps[found[0]], text)


def unrolled(tree):
    """Return a tree with `let` and `if` for each loop of a fixed number of steps."""

    def unroll(loop):
        if not (isinstance(loop, dx.Loop) and isinstance(loop.times, dx.Number)):
            return None
        own = dict(loop.state)
        # A name that lasts for one step must give way again to the one that it hid.
        hidden = [name for name, _ in loop.step if name not in own and name in loop.parameters]
        saved = [(f"outer_{name}", dx.Name(name)) for name in hidden]
        restored = [(name, dx.Name(f"outer_{name}")) for name in hidden]
        rest = loop.result
        for _ in range(loop.times.value):
            rest = dx.Let((*saved, *loop.step, *restored), rest)
            rest = dx.If(loop.until, loop.result, rest) if loop.until else rest
        return dx.Let(loop.state, rest)

    return tree.rewrite(unroll)
