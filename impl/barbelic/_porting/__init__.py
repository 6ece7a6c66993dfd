"""What a port to another language is built against, and tested with."""
