import os

# The hub's library reads this as it loads, and otherwise describes this machine with each download.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
