"""Who wins, how often and how surely, from many battles.

`Simulation` plays a few battles at a time in this process, and `spreading.carry_out` plays all of
them on other cores or machines. Every count is a whole number, so how the battles are shared out
makes no difference to the result.
"""
