"""From a depth camera's frames to the surface of the face."""
