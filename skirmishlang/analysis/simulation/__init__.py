"""What many battles show: who wins, which value makes a battle even, and what troops are worth.

Each question is an `Experiment`, which plays a few battles at a time in this process, and
`runner.carry_out` plays all of them on other cores or machines. Every count is a whole number, so
how the battles are shared out makes no difference to the result.
"""
