"""Samples of CLINC150."""

from pathlib import Path

import numpy as np
import pandas as pd


def read_split(data: Path, split: str) -> pd.DataFrame:
    return pd.read_csv(data / f"clinc/{split}.csv", keep_default_na=False)


def draw(rows: pd.DataFrame, intents: int, examples: int, seed: int) -> pd.DataFrame:
    chosen = np.random.default_rng(seed).choice(sorted(set(rows["intent"])), intents, replace=False)
    return rows[rows["intent"].isin(chosen)].groupby("intent").sample(examples, random_state=seed)
