import unittest

from paths import derive_path


class Paths(unittest.TestCase):
    def test_distinct_items_never_collide(self):
        for one, other in [("a", "b"), ("a/b", "a_b"), ("a/b", "ab")]:
            assert derive_path(one) != derive_path(other)
