"""The match service: orders commands, has the rules decide, appends, and only then tells anyone."""
