"""The keys, stored records and commands of the league service."""
