"""What a club does in the page: campaigns, and games by post."""
