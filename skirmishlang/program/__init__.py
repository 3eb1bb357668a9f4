"""The typed program: what the checker makes and the interpreter runs."""
