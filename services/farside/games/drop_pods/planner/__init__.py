"""The expert's first choice in each position. It reads only its own seat's secrets."""
