"""`farside serve`: runs Redis and every service as separate processes on one machine, and keeps them up."""
