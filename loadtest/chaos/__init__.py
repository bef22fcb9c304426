"""Real play under a seeded schedule of faults, judged against the clients' own record."""
