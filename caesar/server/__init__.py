"""What outlives a rerun of a page: the job queue, the store and each visitor's workspace."""
