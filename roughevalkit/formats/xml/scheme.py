"""The chunk and relation types of the EASy and PASSAGE campaigns."""

CHUNK_TYPES = frozenset({"GN", "GP", "NV", "GA", "GR", "PV"})

# The dependent comes first, then its head.
RELATION_ROLES = {
    "SUJ-V": ("sujet", "verbe"),
    "AUX-V": ("auxiliaire", "verbe"),
    "COD-V": ("cod", "verbe"),
    "CPL-V": ("complement", "verbe"),
    "COMP": ("complementeur", "verbe"),
    "ATB-SO": ("attribut", "verbe"),
    "MOD-V": ("modifieur", "verbe"),
    "MOD-N": ("modifieur", "nom"),
    "MOD-A": ("modifieur", "adjectif"),
    "MOD-R": ("modifieur", "adverbe"),
    "MOD-P": ("modifieur", "preposition"),
    "COORD": ("coord-d", "coord-g", "coordonnant"),
    "APPOS": ("appose", "premier"),
    "JUXT": ("suivant", "premier"),
}
ROLE_PLACES = {role: n for roles in RELATION_ROLES.values() for n, role in enumerate(roles)}
"""A role has the same place in every type, so that it also has one in a type that is unknown."""
MOST_ROLES = 3
IS_WORD = tuple(f"role {n} is a word" for n in range(MOST_ROLES))
"""The columns that tell, for each role of a relation, a word from a chunk."""
MOST_SHARERS = 64
"""How many words on one token are told apart. The column `variant` is written in this base."""

ATTRIBUTE_TARGETS = frozenset({"sujet", "objet", "ind"})
"""The values of `s-o`."""


def type_name(written: str) -> str:
    return written.strip().replace("_", "-")
