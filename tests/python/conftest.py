import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def study():
    """Forty samples of 60 genes, as a frame and a series. Only g3 and g7 differ between classes."""
    random = np.random.default_rng(0)
    samples = [f"p{i}" for i in range(40)]
    labels = pd.Series(["sick", "well"] * 20, samples)
    values = pd.DataFrame(random.normal(size=(40, 60)), samples, [f"g{i}" for i in range(60)])
    values.loc[labels == "sick", ["g3", "g7"]] += 3
    return values.round(3), labels
