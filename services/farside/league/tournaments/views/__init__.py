"""A tournament's state as the API's messages, files and sentences. Pure: names are passed in."""
