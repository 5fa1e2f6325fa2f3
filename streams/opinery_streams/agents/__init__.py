"""The worker: Faust agents for reviews and comments, and the ranking and update jobs."""
