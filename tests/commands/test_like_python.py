"""The language defines float text and the order of base classes as Python's, so Python judges."""

import math
import random
import struct

from support import CommandTest


def random_hierarchy(generator):
    names = [f"C{i}" for i in range(7)]
    return {
        name: generator.sample(names[:i], min(i, generator.choice([0, 1, 1, 2, 2, 3])))
        for i, name in enumerate(names)
    }


def python_orders(hierarchy):
    """None where some class has no order."""
    classes = {}
    try:
        for name, bases in hierarchy.items():
            classes[name] = type(name, tuple(classes[base] for base in bases), {})
    except TypeError:
        return None
    return ["".join(base.__name__ for base in made.__mro__[:-1]) for made in classes.values()]


class LikePython(CommandTest):
    def test_floats_print_as_repr_does(self):
        generator = random.Random(1)
        values = [2.0**power for power in range(-1074, 1024)]
        values += [10.0**power for power in range(-30, 30)]
        values += [2.0 ** generator.uniform(-8, 54) for _ in range(2000)]
        values += [2.0**50 + quarters / 4 for quarters in range(8)]  # two nearest digits tie
        values += struct.unpack("3000d", generator.randbytes(8 * 3000))
        values = [value for value in values if math.isfinite(value)]
        source = "".join(f"print({value:.17e});\n" for value in values)
        printed = self.ite("run", "-", stdin=source).stdout.split()
        self.assertEqual(printed, list(map(repr, values)))

    def test_super_follows_the_same_order_and_the_same_hierarchies_are_refused(self):
        refused = 0
        for seed in range(80):
            hierarchy = random_hierarchy(random.Random(seed))
            source = "class End { func m() { print(); } }\n"
            for name, bases in hierarchy.items():
                method = f'func m() {{ write("{name}"); super.m(); }}'
                source += f"class {name} : {', '.join([*bases, 'End'])} {{ {method} }}\n"
                source += f"new {name}().m();\n"
            orders = python_orders(hierarchy)
            result = self.ite("run", "-", stdin=source, status=0 if orders else 3)
            self.assertEqual(result.stdout.split(), orders or [])
            self.assertEqual("has no C3 order" in result.stderr, not orders)
            refused += not orders
        self.assertTrue(10 < refused < 70)
