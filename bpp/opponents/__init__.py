"""What is known of each opponent: learning, storage and statistics."""
