"""Tickets, queues, and the matches made from them."""
