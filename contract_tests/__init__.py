"""What every storage driver must do."""
