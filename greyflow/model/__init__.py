"""What passes between steps, and the base class of a step."""
