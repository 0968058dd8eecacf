"""Radio propagation: formulas, fitted models and simulators. Losses are in dB."""
