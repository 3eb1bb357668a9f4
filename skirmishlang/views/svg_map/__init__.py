"""The board as SVG, to scale. It needs no style sheet, so it looks the same wherever it is put."""
