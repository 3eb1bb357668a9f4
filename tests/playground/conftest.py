import pytest

pytest.register_assert_rewrite(
    "tests.playground.losses", "tests.playground.tools", "tests.playground.visiting"
)
