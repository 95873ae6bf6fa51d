"""Common knowledge of rationality: choosers assume a fixed e0."""

import mesa
import pandas as pd

from ca_mesa import CumulativeAdvantage, summarise

PARAMETERS = {
    "rationality": "common",
    "k": [2, 8, 64],
    "epsilon": [0.0, 0.25, 0.5, 0.75, 0.95],
    "run_seed": range(10),  # replicates that can be repeated, on any version of Mesa
}

if __name__ == "__main__":  # each worker process imports this file
    rows = mesa.batch_run(
        CumulativeAdvantage,
        PARAMETERS,
        number_processes=None,
        max_steps=1_000_000,  # Mesa's default of 1,000 would cut long runs short
    )
    print(summarise(pd.DataFrame(rows), by=["epsilon", "k"]).to_string(index=False))
