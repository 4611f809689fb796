"""What Balasubramanian et al. (2021) printed, slips included."""

TRANSFER_KEYS = ("bleu_text", "bleu_syntax", "delta_bleu", "ted_text", "ted_syntax", "delta_ted", "delta_gm")

TABLE_1 = {
    "standard": (4.75, 4.67, 0.08, 13.70, 13.60, 0.10, 0.28),
    "dss-vae": (13.74, 6.15, 7.59, 16.19, 13.10, 3.08, 4.83),
    "polarized": (10.78, 0.92, 9.86, 14.09, 11.67, 2.42, 4.88),
    "wo": (9.82, 0.84, 8.98, 14.12, 11.65, 2.47, 4.71),
    "len": (10.10, 0.76, 9.34, 12.68, 11.44, 1.44, 3.67),
    "wo-len": (9.41, 0.87, 8.54, 12.65, 11.48, 1.17, 3.16),
}

# ΔBLEU, ΔTED, ΔGM
TABLE_2 = {
    "cosine": (9.86, 2.42, 4.88),
    "hellinger": (4.12, 0.86, 1.42),
    "mmd": (5.21, 1.17, 1.91),
    "kl": (4.32, 0.75, 1.28),
    "js": (5.81, 1.46, 2.33),
}

# Largest and mean absolute correlation
TABLE_3 = {"standard": (0.62, 0.1), "polarized": (0.25, 0.05)}

# Meaning, syntax, and the outputs of their polarized and standard models
TABLE_4 = (
    (
        "A man works near a vehicle.",
        "A woman showing her face from something to her friend.",
        "A man directing traffic on a bicycle to an emergency vehicle.",
        "A woman works on a loom while sitting outside.",
    ),
    (
        "A family in a party preparing food and enjoying a meal.",
        "Man reading a book.",
        "A person enjoying food.",
        "A man plays his guitar.",
    ),
    (
        "Two young boys are standing around a camera outdoors.",
        "Three kids are on stage with a vacuum cleaner.",
        "Two young boys are standing around a camera outdoors.",
        "Two people are standing on a snowy hill.",
    ),
    (
        "There are a group of people sitting down.",
        "They are outside.",
        "There are people.",
        "They are outside",
    ),
    (
        "a woman wearing a hat and hat is chopping coconuts with machete.",
        "The person is in a blue shirt playing with a ball.",
        "a woman with a hat is hanging upside down over utensils.",
        "A girl in a pink shirt and elbow pads is swirling bubbles.",
    ),
    (
        "The young girl and a grownup are standing around a table , in front of a fence.",
        "A guy stands with cane outdoors.",
        "The young girl is outside.",
        "The little boy is doing a show.",
    ),
    (
        "A person is sleeping on bed.",
        "A man and his son are walking to the beach, looking for something.",
        "A man and a child sit on the ground covered in bed with rocks.",
        "A man is wearing blue jeans and a blue shirt walking.",
    ),
    (
        "The men and women are enjoying a waterfall.",
        "A dog is holding an object.",
        "The man and woman are outdoors.",
        "The two men are working on the roof.",
    ),
    (
        "a man dressed in uniform.",
        "There is a man with a horse on it.",
        "A man dressed in black clothing works in a house.",
        "A man dressed in black and white holding a baby.",
    ),
)
