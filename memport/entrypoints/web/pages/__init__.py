"""What all pages share: rendering, sessions and assets."""
