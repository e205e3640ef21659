"""The one loader of settings."""
