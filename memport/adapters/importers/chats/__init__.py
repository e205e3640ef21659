"""Conversations with copilots, read from their transcripts and exports, and summed up as episodes."""
