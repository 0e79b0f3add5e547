"""What each stage means for each task."""
