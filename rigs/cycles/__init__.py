"""Models that turn a recorded run into an estimate of its cycles."""
