"""Links the words of a request to a catalog."""
