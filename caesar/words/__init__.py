"""What is known of a word out of context: its vector, its rarity and its shape."""
