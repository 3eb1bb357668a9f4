"""Rules that have no wording, put into English."""
