"""The limits on a user's file, which keep a small or broken one from filling the memory."""

from gainer_cli.errors import InputError

# In characters. A novel has under a tenth of that, so a longer cell comes from a stray quote.
LONGEST_CELL = 2**24
LONGEST_LINE = 2**25  # room for two such cells
DEEPEST_NESTING = 100  # well below the depth at which Python's recursion gives out
MOST_KEYS = 10_000  # more keys than this in a JSON file are data, not column names

# A packed file may expand to the larger of these two.
ALWAYS_UNPACKED_BYTES = 2**28
HIGHEST_EXPANSION = 200
# What a row takes in memory besides its text, so that a billion empty rows count too.
BYTES_PER_ROW = 64


def unpacked_limit(packed_bytes: int) -> int:
    return max(ALWAYS_UNPACKED_BYTES, HIGHEST_EXPANSION * packed_bytes)


def expands_too_far(name: str, remedy: str) -> InputError:
    return InputError(
        f"{name} expands to more than {ALWAYS_UNPACKED_BYTES // 2**20} MB and "
        f"{HIGHEST_EXPANSION} times its size, which is the limit. If that is meant, {remedy}."
    )


def nested_too_deeply(place: str) -> InputError:
    return InputError(
        f"{place}: values are nested more than {DEEPEST_NESTING} levels deep, which is the limit. "
        "Flatten them or leave them out."
    )
