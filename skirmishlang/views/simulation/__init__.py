"""The results of a simulation: in the terminal, as a page and as a spreadsheet."""
