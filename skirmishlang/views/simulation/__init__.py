"""What `simulate`, `balance` and `price` found: for the terminal, a page or a spreadsheet."""
