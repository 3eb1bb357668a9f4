"""What profiles and gear are worth in points, from battles between varied forces."""
