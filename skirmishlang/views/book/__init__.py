"""The rulebook: a game's rules with its writer's prose and examples, to publish."""
