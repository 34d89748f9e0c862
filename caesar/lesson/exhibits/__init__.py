"""What each step shows: its picture, its worked sums and the facts for its words."""
