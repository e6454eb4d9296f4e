"""Box-office forecasts."""
