"""The two papers' baselines, extensions and experiments. No other method depends on them."""
