"""What the components' Σ have in common, the M-steps that keep to that, and the floor under every Σ."""
