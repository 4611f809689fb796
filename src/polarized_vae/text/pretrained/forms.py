"""The kinds of rewrite that have a learned place in the syntax subspace."""

# The order is stored in the weights.
FORMS = (
    "reworded",
    "recast",
    "fronted",
    "postposed",
    "swapped",
    "passive",
    "active",
    "cleft",
    "existential",
    "shorter",
    "longer",
)
REWORDED = FORMS.index("reworded")

# Those that a user may ask for.
NAMED_FORMS = ("active", "passive", "cleft", "fronted", "existential", "shorter", "longer")
LENGTHS = ("shorter", "longer")
# For each of them, the form that leads from a rewrite back to its source.
WAY_BACK = {
    "active": "passive",
    "passive": "active",
    "cleft": "shorter",
    "fronted": "postposed",
    "existential": "recast",
    "shorter": "longer",
    "longer": "shorter",
}

# What a single sentence can be, whatever it was rewritten from. One that is not passive is active.
CONSTRUCTIONS = ("passive", "fronted", "cleft", "existential")
