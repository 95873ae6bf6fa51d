"""The model of "Everybody herds, sometimes": Bayesian choosers who learn on a network."""
